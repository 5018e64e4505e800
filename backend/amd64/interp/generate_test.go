package interp

import (
	"testing"

	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/stubs"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

func generate(t testing.TB, profiles bool) *Table {
	m, err := layout.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Release)
	stubs.Generate(m, masm.HostFeatures(2))
	return Generate(m, masm.HostFeatures(2), profiles)
}

// Resolving an instruction may change its operation but not its form, so the operations that it chooses among must agree.
func TestAlternativesHaveTheSameForms(t *testing.T) {
	table := generate(t, true)
	same := func(x, y Operation, operands int) {
		for form := range Form(2 << (2 * operands)) {
			if (table.Handler(x, form) == 0) != (table.Handler(y, form) == 0) {
				t.Errorf("operations %d and %d differ in form %#x", x, y, form)
			}
		}
	}
	for slots := 1; slots < manySlots; slots++ {
		for _, family := range []Operation{CallDirect, CallInterface, CallChecked} {
			same(CallVirtual+CallVariant(slots), family+CallVariant(slots), min(slots, MaxOperands))
		}
	}
	same(CallDirect+1, ObjectInit, 1)
	for kind := bytecode.Boolean; kind <= bytecode.Ref; kind++ {
		same(PutField.OfKind(kind), PutFieldVolatile.OfKind(kind), 2)
		same(PutStatic.OfKind(kind), PutStaticVolatile.OfKind(kind), 1)
		same(GetStatic.OfKind(kind), Immediate.OfKind(kind), 0)
	}
}

func TestHandlersThatDoNotProfileAreSmaller(t *testing.T) {
	with, without := generate(t, true).CodeSize, generate(t, false).CodeSize
	if without >= with {
		t.Errorf("%d bytes without profiles, %d with", without, with)
	}
}

func BenchmarkGenerate(b *testing.B) {
	m := layout.MemoryOf(generate(b, true))
	for b.Loop() {
		b.ReportMetric(float64(Generate(m, masm.HostFeatures(2), true).CodeSize), "bytes")
	}
}
