package layout

import (
	"math"
	"reflect"
	"testing"
)

func TestDeoptTableReadsBack(t *testing.T) {
	outer := []DeoptValue{{}, {}, {}, {InSlot, Width64, -4000}, {InSlot, WidthRef, 24}, {}}
	inner := []DeoptValue{
		{InRegister, Width32, 13}, {InFloat, Width64, 14}, {Constant, Width64, math.MinInt64}, {Constant, WidthRef, 0},
		{OfSymbol, WidthRef, 1 << 28}, {OfObject, WidthRef, 0},
	}
	objects := []DeoptObject{{Class: 77, ElementSize: 2, Length: 3, Fields: []DeoptField{{18, 2, DeoptValue{Constant, Width32, -1}}}}}

	table := AppendDeoptFrame([]byte{0}, 0, outer, 4, 2, 0)
	innerAt := uint32(len(table))
	table = AppendDeoptFrame(table, 1, inner, 3, 2, 1)
	pointAt := uint32(len(table))
	table = AppendDeoptPoint(table, 14, 2, innerAt, objects)

	want := DeoptPoint{Reason: 14, Resume: 2, Objects: objects, Frames: []DeoptFrame{
		{Locals: inner[:3], Stack: inner[3:5], Locks: inner[5:], Elided: 1},
		{Locals: outer[:4], Stack: outer[4:], Locks: outer[6:]},
	}}
	if got := DeoptTable(table).Point(pointAt); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
