package intrinsic

import (
	"math"
	"testing"

	"cortado/backend/amd64/masm"
)

func TestRoutinesFollowTheProcessor(t *testing.T) {
	plain, vectors, all := masm.Features{}, masm.Features{AVX2: true}, masm.Features{AVX2: true, ADX: true, AES: true, SHA: true}
	tests := []struct {
		class, name, descriptor string
		without                 *masm.Features
		with                    masm.Features
	}{
		{"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", nil, plain},
		{"jdk/internal/misc/Unsafe", "putReferenceVolatile", "(Ljava/lang/Object;JLjava/lang/Object;)V", nil, plain},
		{"java/lang/Math", "exp", "(D)D", &plain, vectors},
		{"java/lang/StringLatin1", "equals", "([B[B)Z", &plain, vectors},
		{"sun/security/provider/SHA2", "implCompress0", "([BI)V", &vectors, all},
	}
	for _, test := range tests {
		if find(test.class, test.name, test.descriptor, test.with) == nil {
			t.Errorf("no routine for %s", test.name)
		}
		if test.without != nil && find(test.class, test.name, test.descriptor, *test.without) != nil {
			t.Errorf("%s has a routine that the processor cannot run", test.name)
		}
	}
	for _, name := range []string{"getAndAddInt", "getIntUnaligned", "compareAndSetByte", "weakCompareAndSetInt", "getAndSetLong"} {
		if find("jdk/internal/misc/Unsafe", name, "(Ljava/lang/Object;JI)I", all) != nil {
			t.Errorf("Unsafe.%s is taken for a plain access", name)
		}
	}
}

func TestTablesHaveTwiceTheDigits(t *testing.T) {
	if got := tableSine(tableSize / 2); got != (precise{}) {
		t.Errorf("sin(pi) = %v", got)
	}
	for i := range tableSize {
		sin, cos := tableSine(i), tableSine(i+tableSize/4)
		if excess := sin.times(sin).plus(cos.times(cos)).plus(precise{high: -1}); math.Abs(excess.high) > 0x1p-100 {
			t.Errorf("row %d is %g off the unit circle", i, excess.high)
		}
	}
}
