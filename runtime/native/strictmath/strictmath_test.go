package strictmath

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"strings"
	"testing"

	"cortado/runtime/layout"
)

// inputs makes the same numbers as testdata/Digests.java: of any size, near multiples of π/2, and near the algorithms' thresholds.
type inputs uint64

func (state *inputs) next() uint64 {
	*state = *state*6364136223846793005 + 1442695040888963407
	return uint64(*state ^ *state>>29)
}

func (state *inputs) number() float64 {
	choice, random := state.next()>>8, state.next()
	x := [...]float64{
		0, 1, 0.5, 2, 22, math.Pi, math.Ln2, math.Sqrt2, 0.41421356237309515, 0.2928932188134524, 709.782712893384,
		710.4758600739439, 0x1p-1022, math.MaxFloat64, math.Inf(1), 0x1.6ac5b262ca1ffp849,
	}[choice/8%16]
	switch choice % 6 {
	case 0:
		x = math.Float64frombits(random)
	case 1:
		x = math.Ldexp(float64(random>>11), int(choice/8%128)-117)
	case 2:
		x = math.Ldexp(float64(random>>11), int(choice/8%12)-54)
	case 3:
		x = mul(float64(random>>1>>(choice/8%63)), math.Pi/2)
	case 5:
		x = math.Float64frombits(math.Float64bits(x) + uint64(int64(random)>>(16+choice/128%48)))
	}
	if int64(state.next()) < 0 {
		return -x
	}
	return x
}

func TestResultsHaveTheJDKsBits(t *testing.T) {
	want, err := os.ReadFile("testdata/digests.txt")
	if err != nil {
		t.Fatal(err)
	}
	functions := map[string]func(x, y float64) float64{"atan2": Atan2, "remainder": Remainder}
	for name, f := range map[string]func(float64) float64{
		"sin": Sin, "cos": Cos, "tan": Tan, "asin": Asin, "acos": Acos, "atan": Atan,
		"log": Log, "log10": Log10, "log1p": Log1p, "expm1": Expm1, "sinh": Sinh, "cosh": Cosh, "tanh": Tanh,
	} {
		functions[name] = func(x, _ float64) float64 { return f(x) }
	}
	for name, f := range functions {
		state, digest := inputs(1), uint64(1)
		for range 1_000_000 {
			result := f(state.number(), state.number())
			if math.IsNaN(result) {
				result = math.Float64frombits(0x7ff8 << 48)
			}
			digest = bits.RotateLeft64(digest, 5)*31 + math.Float64bits(result)
		}
		if line := fmt.Sprintf("%s %016x\n", name, digest); !strings.Contains(string(want), line) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestEvaluateNeverAllocates(t *testing.T) {
	state := inputs(2)
	for f := range layout.NumFunctions {
		if count := testing.AllocsPerRun(1, func() {
			for range 10_000 {
				Evaluate(f, state.number(), state.number())
			}
		}); count > 0 {
			t.Errorf("%s allocated %v times", f, count)
		}
	}
}
