package heap

import (
	"testing"
	"time"
)

// A load is a made-up program, which fills each megabyte of eden in 200 µs.
type load struct {
	survivors func(eden uintptr) uintptr
	lasting   bool // they all go on living
}

// run puts a policy under the load for some time, where copying a byte takes a nanosecond.
func (l load) run(p *policy, length time.Duration) {
	var aged uintptr
	for now := p.windowStart; length > 0; {
		o := youngOutcome{aged: aged, used: 8 << 20}
		if o.survived = l.survivors(p.edenSize); p.tenure == 0 {
			o.survived, o.promoted = 0, o.survived
		}
		if l.lasting {
			o.promoted += aged
		}
		o.pause = time.Duration(o.survived + o.promoted)
		elapsed := time.Duration(p.edenSize>>20)*200*time.Microsecond + o.pause
		now, length, aged = now.Add(elapsed), length-elapsed, o.survived
		o.end = now
		p.afterYoung(o)
	}
}

func TestEdenGrowsOnlyWhenThatHelps(t *testing.T) {
	const megabyte = 1 << 20
	steady := func(size uintptr) load { return load{survivors: func(uintptr) uintptr { return size }} }
	for name, c := range map[string]struct {
		load        load
		length      time.Duration
		least, most uintptr
	}{
		"nothing survives":      {steady(1000), 10 * time.Second, smallestEden, smallestEden},
		"everything lasts":      {load{func(eden uintptr) uintptr { return eden / 4 }, true}, time.Second, smallestEden, smallestEden},
		"everything is kept":    {load{func(eden uintptr) uintptr { return eden }, true}, 5 * time.Second, smallestEden, smallestEden},
		"a short, busy program": {steady(megabyte / 4), 100 * time.Millisecond, smallestEden, 9 * megabyte},
		"a long, busy program":  {steady(megabyte / 4), 20 * time.Second, 64 * megabyte, 256 * megabyte},
		"pauses grow with eden": {load{survivors: func(eden uintptr) uintptr { return eden / 20 }}, 20 * time.Second, smallestEden, 130 * megabyte},
	} {
		p := newPolicy(Config{MaxSize: 4 << 30})
		if c.load.run(&p, c.length); p.edenSize < c.least || p.edenSize > c.most {
			t.Errorf("%s: eden has %d MB", name, p.edenSize/megabyte)
		}
		if steady(1000).run(&p, 10*time.Second); p.edenSize != smallestEden {
			t.Errorf("%s: eden stays at %d MB", name, p.edenSize/megabyte)
		}
	}
}

func TestEdenShrinksWhenLastingObjectsMakePausesLong(t *testing.T) {
	p := newPolicy(Config{MaxSize: 4 << 30})
	p.resizeEden(256<<20 + smallPages)
	l := load{func(eden uintptr) uintptr { return eden / 8 }, true}
	if l.run(&p, 5*time.Second); time.Duration(l.survivors(p.edenSize)) > 2*longPause {
		t.Errorf("eden has %d MB", p.edenSize>>20)
	}
}

func TestFillingALargeHeapTakesShortPauses(t *testing.T) {
	p := newPolicy(Config{MaxSize: 4 << 30})
	now := p.windowStart
	for used := uintptr(largeHeap); used < 1<<30; used += p.edenSize {
		pause := time.Duration(p.edenSize / 3)
		now = now.Add(2 * pause)
		p.afterYoung(youngOutcome{end: now, pause: pause, promoted: p.edenSize, used: used, cards: 200})
	}
	if p.edenSize != fillingEden {
		t.Errorf("eden has %d bytes", p.edenSize)
	}
}

func TestLastingObjectsArePromotedAtOnce(t *testing.T) {
	p := newPolicy(Config{MaxSize: 4 << 30})
	load{func(eden uintptr) uintptr { return eden / 4 }, true}.run(&p, 6*time.Millisecond)
	if p.tenure != 0 {
		t.Errorf("they are promoted at the age of %d", p.tenure)
	}
}
