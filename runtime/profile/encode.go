package profile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"
)

// The format is pprof's profile.proto. It is written here because pprof's own package compiles regular expressions when
// it is initialised, which every run of the launcher would pay for.

type function struct{ name, file string }

type frame struct {
	function
	line    int
	inlined bool // into the next frame
}

// A message is an encoded protocol buffer.
type message []byte

func (m message) number(field int, value int) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, uint64(field<<3)), uint64(value))
}

func (m message) bytes(field int, value []byte) message {
	const delimited = 2
	return append(binary.AppendUvarint(binary.AppendUvarint(m, uint64(field<<3|delimited)), uint64(len(value))), value...)
}

// The fields of a Profile. Those of the smaller messages are numbered where they are written.
const (
	fieldSampleType = 1
	fieldSample     = 2
	fieldLocation   = 4
	fieldFunction   = 5
	fieldString     = 6
	fieldTime       = 9
	fieldDuration   = 10
	fieldPeriodType = 11
	fieldPeriod     = 12
)

// A builder counts stacks, and encodes each string, function and location when it first meets it.
type builder struct {
	start     time.Time
	tables    message
	strings   map[string]int
	functions map[function]int
	locations map[string]int
	counts    map[string]int // by the packed IDs of a stack's locations
}

func newBuilder() *builder {
	b := &builder{start: time.Now(), strings: map[string]int{}, functions: map[function]int{}, locations: map[string]int{}, counts: map[string]int{}}
	b.text("")
	return b
}

func (b *builder) text(s string) int {
	index, ok := b.strings[s]
	if !ok {
		index = len(b.strings)
		b.strings[s], b.tables = index, b.tables.bytes(fieldString, []byte(s))
	}
	return index
}

func (b *builder) function(f function) int {
	if b.functions[f] == 0 {
		b.functions[f] = len(b.functions) + 1
		entry := message{}.number(1, b.functions[f]).number(2, b.text(f.name)).number(4, b.text(f.file)) // id, name, filename
		b.tables = b.tables.bytes(fieldFunction, entry)
	}
	return b.functions[f]
}

// location returns the ID of a frame with those that were inlined into it.
func (b *builder) location(frames []frame) int {
	key := fmt.Sprint(frames)
	if b.locations[key] == 0 {
		b.locations[key] = len(b.locations) + 1
		entry := message{}.number(1, b.locations[key]) // id
		for _, f := range frames {
			entry = entry.bytes(4, message{}.number(1, b.function(f.function)).number(2, f.line)) // line: function_id, line
		}
		b.tables = b.tables.bytes(fieldLocation, entry)
	}
	return b.locations[key]
}

func (b *builder) add(stack []frame) {
	var ids []byte
	for len(stack) > 0 {
		end := slices.IndexFunc(stack, func(f frame) bool { return !f.inlined }) + 1
		ids, stack = binary.AppendUvarint(ids, uint64(b.location(stack[:end]))), stack[end:]
	}
	if len(ids) > 0 {
		b.counts[string(ids)]++
	}
}

func (b *builder) encode() []byte {
	valueType := func(kind, unit string) message { return message{}.number(1, b.text(kind)).number(2, b.text(unit)) }
	samples, cpu := valueType("samples", "count"), valueType("cpu", "nanoseconds")
	m := slices.Clone(b.tables).bytes(fieldSampleType, samples).bytes(fieldSampleType, cpu).bytes(fieldPeriodType, cpu)
	m = m.number(fieldPeriod, int(period)).number(fieldTime, int(b.start.UnixNano())).number(fieldDuration, int(time.Since(b.start)))
	for ids, count := range b.counts {
		m = m.bytes(fieldSample, message{}.bytes(1, []byte(ids)).number(2, count).number(2, count*int(period))) // location_id, value
	}
	return m
}
