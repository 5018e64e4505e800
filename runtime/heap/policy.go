package heap

import "time"

// A policy sizes the spaces by what collections cost and find.
type policy struct {
	fixedEden             bool
	edenSize, largestEden uintptr
	survivorSize          uintptr
	tenure                uint8 // the age at which objects are promoted
	eagerPauses           int   // young collections to go that promote at once

	leastFullAt, fullAt uintptr // the size of the heap, without the young space, that starts a full collection
	metadataUsed        uintptr // after the last full collection
	settled             uintptr // what lived after the last full collection, if the program was idle then
	scarcePauses        int     // full collections in a row that left little free

	windowStart  time.Time // young collections are judged a few at a time
	windowCost   time.Duration
	windowPauses int
	lastFull     time.Time
}

const (
	smallestEden = 3 << 20
	largestEden  = 1 << 30

	// baseFootprint stands for what the process needs besides its heap.
	baseFootprint = 32 << 20
	// memoryPrice is the share of its time that a program will pay to halve its memory.
	memoryPrice = 0.12

	leastFullAt     = 16 << 20
	mostScarcePause = 4
)

func survivorSizeFor(eden uintptr) uintptr { return max(eden/3, 4*copyBufferSize) }

func newPolicy(c Config) policy {
	p := policy{largestEden: min(c.MaxSize/3, largestEden), tenure: maxAge, leastFullAt: max(c.InitialSize, leastFullAt)}
	p.fullAt, p.windowStart, p.lastFull = p.leastFullAt, time.Now(), time.Now()
	p.resizeEden(max(smallestEden, c.InitialSize/8))
	if c.YoungSize > 0 {
		p.fixedEden, p.largestEden = true, max(min(c.YoungSize, c.MaxSize, 4*largestEden)/5*4, 2*largeSize)
		p.resizeEden(p.largestEden)
	}
	return p
}

func (p *policy) resizeEden(size uintptr) {
	p.edenSize = min(size, p.largestEden)
	p.survivorSize = survivorSizeFor(p.edenSize)
}

func (p *policy) restingEden() uintptr {
	if p.fixedEden {
		return p.edenSize
	}
	return smallestEden
}

// largeAllowance returns how many bytes of large objects may be allocated between collections.
func (p *policy) largeAllowance(inUse uintptr) uintptr { return max(p.edenSize, inUse/8) }

// A youngOutcome is what a young collection did, in bytes.
type youngOutcome struct {
	start     time.Time
	pause     time.Duration
	allocated uintptr // in eden
	aged      uintptr // in the survivor space before
	survived  uintptr // in the survivor space after
	promoted  uintptr
	used      uintptr
}

func (p *policy) afterYoung(o youngOutcome) {
	p.chooseTenure(o)
	p.windowCost += o.pause
	p.windowPauses++
	end := o.start.Add(o.pause)
	if p.fixedEden || p.windowPauses < 3 {
		return
	}
	// Doubling eden at best halves the time spent here. That is weighed against the share of memory that it adds.
	overhead := float64(p.windowCost) / float64(end.Sub(p.windowStart))
	price := 2 * memoryPrice * float64(p.edenSize) / float64(baseFootprint+o.used+p.edenSize)
	if overhead > price {
		p.resizeEden(2*p.edenSize + smallPages)
	} else if overhead < price/8 && p.edenSize > smallestEden {
		p.resizeEden(max(smallestEden, alignDown(p.edenSize/2, hugePage)+smallPages))
	}
	p.windowStart, p.windowCost, p.windowPauses = end, 0, 0
}

// chooseTenure keeps survivors young for as long as that is cheap, and not at all while they all go on living.
func (p *policy) chooseTenure(o youngOutcome) {
	crowded := o.survived > p.survivorSize/2
	switch {
	case p.eagerPauses > 0:
		if p.eagerPauses--; p.eagerPauses == 0 || o.promoted < p.survivorSize/2 {
			p.eagerPauses, p.tenure = 0, 1
		}
	case p.tenure == 1 && crowded && o.aged > 0 && o.promoted > o.aged/8*7:
		p.eagerPauses, p.tenure = 8, 0
	case o.survived > p.survivorSize/8:
		p.tenure = 1
	default:
		p.tenure = min(p.tenure+1, maxAge)
	}
}

// A fullOutcome is what a full collection did, in bytes.
type fullOutcome struct {
	cause    Cause
	start    time.Time
	pause    time.Duration
	before   uintptr
	live     uintptr
	metadata uintptr
}

func (p *policy) afterFull(o fullOutcome) {
	end := o.start.Add(o.pause)
	overhead := float64(o.pause) / float64(end.Sub(p.lastFull))
	growth := min(0.4+8*overhead, 1.2)
	p.fullAt = max(p.leastFullAt, o.live+uintptr(float64(o.live)*growth))
	p.metadataUsed, p.lastFull = o.metadata, end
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
