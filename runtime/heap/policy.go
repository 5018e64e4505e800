package heap

import "time"

// A policy sizes the spaces by what collections cost and find.
type policy struct {
	fixedEden             bool
	edenSize, largestEden uintptr
	survivorSize          uintptr
	tenure                uint8 // the age at which objects are promoted
	eagerPauses, eagerRun int   // young collections that promote at once: those to go, and the length of the last run

	lasting    float64 // the share of young survivors that survive again
	lastingOld float64 // the share of what was promoted that the last full collection found alive

	leastFullAt, fullAt uintptr // the size of the heap, without the young space, that starts a full collection
	metadataUsed        uintptr // after the last full collection
	settled             uintptr // what lived after the last full collection, if the program was idle then
	scarcePauses        int     // full collections in a row that left little free

	window, atThisSize pauses // since eden was last weighed, and last resized
	windowStart        time.Time
	pauseBefore        time.Duration // the mean at eden's previous size
	lastFull           time.Time
}

const (
	smallestEden = 2*hugePage + smallPages
	largestEden  = 1 << 30
	// fillingEden is for a program that is filling a heap beyond largeHeap. Its pauses wait for the system's new pages.
	fillingEden, largeHeap = hugePage + smallPages, 32 << 20

	// baseFootprint stands for what the process needs besides its heap.
	baseFootprint = 32 << 20
	// pricePerMB is the time that a program with a small heap loses in avoidable pauses before eden gets another megabyte.
	pricePerMB = 6 * time.Millisecond
	// patientPauses is how many pauses earn a larger eden, however short they are.
	patientPauses = 48
	// leastOverhead is the share of time in avoidable pauses that is worth any memory.
	leastOverhead   = 0.01
	edenPerLiveByte = 6
	longPause       = 3 * time.Millisecond
	leastWindow     = 20 * time.Millisecond
	// copyCost is about the most nanoseconds that copying a byte takes.
	copyCost        = 2.0
	cardCost        = 150 * time.Nanosecond
	longestEagerRun = 31
	mostlyLasting   = 0.7

	leastFullAt     = 12 << 20
	mostScarcePause = 4
)

func survivorSizeFor(eden uintptr) uintptr { return max(eden/3, 4*copyBufferSize) }

func newPolicy(c Config) policy {
	p := policy{largestEden: min(c.MaxSize/3, largestEden), tenure: 1, lasting: 1, lastingOld: 1, leastFullAt: max(c.InitialSize, leastFullAt)}
	p.fullAt, p.windowStart, p.lastFull = p.leastFullAt, time.Now(), time.Now()
	p.resizeEden(max(smallestEden, c.InitialSize/8))
	if c.YoungSize > 0 {
		p.fixedEden, p.largestEden = true, max(min(c.YoungSize, c.MaxSize, 4*largestEden)/5*4, 2*largeSize)
		p.resizeEden(p.largestEden)
	}
	return p
}

func (p *policy) resizeEden(size uintptr) {
	if size = min(size, p.largestEden); size != p.edenSize {
		p.edenSize, p.survivorSize = size, survivorSizeFor(size)
		p.pauseBefore, p.atThisSize = p.atThisSize.mean(), pauses{}
	}
}

func (p *policy) restingEden() uintptr {
	if p.fixedEden {
		return p.edenSize
	}
	return smallestEden
}

// largeAllowance returns how many bytes of large objects may be allocated between collections.
func (p *policy) largeAllowance(inUse uintptr) uintptr { return max(p.edenSize/2, inUse/8) }

// A youngOutcome is what a young collection did, in bytes.
type youngOutcome struct {
	end      time.Time
	pause    time.Duration
	aged     uintptr // in the survivor space before
	survived uintptr // in the survivor space after
	promoted uintptr
	used     uintptr
	cards    int // that were dirty
}

func (p *policy) afterYoung(o youngOutcome) {
	if p.tenure == 1 && o.aged > 0 {
		p.lasting = min(float64(o.promoted)/float64(o.aged), 1)
	}
	p.chooseTenure(o)

	// A larger eden saves nothing on objects that go on living, wherever they are copied to.
	copying := float64(o.survived+o.promoted) * copyCost
	scanning := min(time.Duration(o.cards)*cardCost, o.pause)
	avoidable := o.pause - time.Duration(min(copying, float64(o.pause-scanning))*min(p.lasting, p.lastingOld))
	p.window.add(o, avoidable)
	p.atThisSize.add(o, avoidable)
	if elapsed := o.end.Sub(p.windowStart); p.window.count >= 2 && elapsed > leastWindow && !p.fixedEden {
		overhead := float64(p.window.avoidable) / float64(elapsed)
		p.windowStart, p.window = o.end, pauses{}
		p.weighEden(overhead, o.used)
	}
}

// pauses sums some young collections.
type pauses struct {
	count            int
	total, avoidable time.Duration
	copied           uintptr
	cards            int
}

func (s *pauses) add(o youngOutcome, avoidable time.Duration) {
	*s = pauses{s.count + 1, s.total + o.pause, s.avoidable + avoidable, s.copied + o.survived + o.promoted, s.cards + o.cards}
}

func (s *pauses) mean() time.Duration { return s.total / time.Duration(max(s.count, 1)) }

// weighEden doubles eden if its overhead matters and the program has earned the memory: by the time that it has lost at
// this size, or by how much it has allocated. So a short program stays small, and a long one ends up fast.
func (p *policy) weighEden(overhead float64, used uintptr) {
	price := pricePerMB * time.Duration(p.edenSize>>20) * baseFootprint / time.Duration(baseFootprint+used)
	mattersLittle := p.atThisSize.avoidable <= p.atThisSize.total/4
	earned := !mattersLittle && (p.atThisSize.avoidable > price || p.atThisSize.count >= patientPauses)
	switch lasting := p.lastingPause(); {
	case mattersLittle && lasting > 0 && used > largeHeap && p.edenSize <= smallestEden:
		p.resizeEden(fillingEden)
	case overhead < leastOverhead/8 || lasting > 2*longPause:
		p.resizeEden(max(smallestEden, alignDown(p.edenSize/2, hugePage)+smallPages))
	case overhead > leastOverhead && earned && lasting < longPause*2/3 && !p.wouldOnlyLengthenPauses():
		p.resizeEden(min(2*p.edenSize-smallPages, max(p.edenSize, p.mostEdenBeside(used))))
	}
}

// mostEdenBeside returns how large eden may grow in a heap that holds so much. Where most of it is promoted anyway, it
// only saves scanning.
func (p *policy) mostEdenBeside(used uintptr) uintptr {
	if now := &p.atThisSize; now.copied > uintptr(now.count)*p.edenSize/2 && min(p.lasting, p.lastingOld) > mostlyLasting/2 {
		return alignDown((baseFootprint+used)/4, hugePage) + smallPages
	}
	return edenPerLiveByte * (baseFootprint + used)
}

// lastingPause estimates the part of a pause that goes on objects that last, which grows with eden and gains nothing by it.
// It leaves out the dirty cards of a program that keeps much of what it makes: a larger eden shares those among more objects.
func (p *policy) lastingPause() time.Duration {
	now := &p.atThisSize
	if now.copied <= uintptr(now.count)*smallestEden/8 {
		return 0
	}
	pause := now.mean()
	if !p.littleSurvives() {
		pause -= min(pause, time.Duration(now.cards/now.count)*cardCost)
		if pause < now.mean()/2 {
			return 0
		}
	}
	return time.Duration(float64(pause) * min(p.lasting, p.lastingOld))
}

func (p *policy) littleSurvives() bool {
	return p.atThisSize.copied < uintptr(p.atThisSize.count)*p.edenSize/12
}

// wouldOnlyLengthenPauses reports whether pauses are long and grow with eden, although little survives.
func (p *policy) wouldOnlyLengthenPauses() bool {
	now := &p.atThisSize
	return now.mean() > longPause && now.mean() > p.pauseBefore*3/2 && p.littleSurvives()
}

// chooseTenure keeps survivors young for as long as that is cheap, and not at all while they go on living.
func (p *policy) chooseTenure(o youngOutcome) {
	few := o.survived+o.promoted < p.edenSize/32
	switch {
	case few:
		p.tenure, p.eagerPauses, p.eagerRun = min(p.tenure+1, maxAge), 0, 0
	case p.eagerPauses > 1:
		p.eagerPauses--
	case p.tenure == 1 && o.aged > 0 && p.lasting > mostlyLasting:
		p.eagerRun = min(2*p.eagerRun+3, longestEagerRun)
		p.tenure, p.eagerPauses = 0, p.eagerRun
	default:
		p.tenure, p.eagerPauses = 1, 0
	}
}

// A fullOutcome is what a full collection did, in bytes.
type fullOutcome struct {
	cause        Cause
	end          time.Time
	pause        time.Duration
	promoted     uintptr // since the full collection before
	promotedLive uintptr
	live         uintptr
	metadata     uintptr
}

func (p *policy) afterFull(o fullOutcome) {
	overhead := float64(o.pause) / float64(o.end.Sub(p.lastFull))
	growth := min(0.4+12*overhead, 3)
	p.fullAt = max(p.leastFullAt, o.live+uintptr(float64(o.live)*growth))
	if o.promoted > smallestEden {
		p.lastingOld = float64(o.promotedLive) / float64(o.promoted)
	}
	p.metadataUsed, p.lastFull = o.metadata, o.end
	if p.settled = 0; o.cause == CauseIdle {
		p.settled = o.live
		p.resizeEden(p.restingEden())
	}
}

// wantsUnloading is told how many classes that can die are new since the last full collection. Ordinary programs have
// a thousand or two, for lambdas and reflection.
func (p *policy) wantsUnloading(metadata uintptr, mortal int) bool {
	const many, growthForMany, growthForAny = 3000, 8 << 20, 64 << 20
	growth := less(metadata, p.metadataUsed)
	return growth > p.metadataUsed/2 && (mortal > many && growth > growthForMany || mortal > 0 && growth > growthForAny)
}

// isThrashing is told of each full collection for an allocation whether it left little free, and gives up after a few in a row.
func (p *policy) isThrashing(scarce bool) bool {
	if p.scarcePauses++; !scarce || p.scarcePauses > mostScarcePause {
		p.scarcePauses = 0
		return scarce
	}
	return false
}
