package ssa

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestDivisionByConstants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, typ := range []Type{Int, Long} {
		full := fullRange(typ)
		pick := func() int64 { return int64(random.Uint64()) >> (64 - 8*typ.Size()) >> random.IntN(8*typ.Size()-2) }
		divisors := []int64{2, 3, 7, 8, 10, 641, -2, -3, -16, 1_000_000_007, full.Max, full.Min, full.Min + 1}
		for range 60 {
			divisors = append(divisors, pick()&^1|2, pick()&^2|1<<2|1)
		}
		for _, d := range divisors {
			multiple := full.Max / d * d
			dividends := []int64{0, 1, -1, full.Min, full.Max, multiple, multiple - 1, -multiple, 1 - multiple, pick(), pick(), pick()}
			checkDivision(t, typ, OpDiv, d, dividends, func(x int64) int64 { return x / d })
			checkDivision(t, typ, OpRem, d, dividends, func(x int64) int64 { return x % d })
		}
	}
}

func checkDivision(t *testing.T, typ Type, op Op, d int64, dividends []int64, want func(int64) int64) {
	t.Helper()
	divisor := &Value{Op: OpConst, Type: typ, Aux: d}
	f := mustParse(t, fmt.Sprintf("func f(%[1]v) %[1]v\nb0:\nx = param %[1]v aux=0\njump -> b1\nb1:\ny = %v %[1]v x %[3]v\nreturn y", typ, op, divisor))
	if runPasses(t, f, []string{"strength"}); strings.Contains(f.String(), op.String()) {
		t.Fatalf("the division remains:\n%s", f)
	}
	for _, x := range dividends {
		if got := interpret(f, []int64{x}); got != strconv.FormatInt(want(x), 10) {
			t.Errorf("%v %v of %d and %d is %s, want %d", typ, op, x, d, got, want(x))
		}
	}
}
