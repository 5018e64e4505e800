package bytecode

// MaxCodeLength is the most bytes that a method's code may have.
const MaxCodeLength = 65535

// maxCoverage limits the sum of the handlers' ranges, to which the analyses' work is proportional.
const maxCoverage = 1 << 26

// A Fault is a reason why code is ill-formed.
type Fault struct {
	BCI    int // -1 if it lies in the exception table
	Reason string
}

func (f *Fault) Error() string { return f.Reason }

// Check reports whether the code of m can be decoded, and its branches, handlers and locals are in range.
// It accepts any bytes. It returns the instructions' starts, reusing the storage of into, which may be nil.
func Check(m *Method, into Bits) (starts Bits, fault *Fault) {
	code := m.Code
	starts = append(into[:0], make(Bits, wordsFor(len(code)+1))...)
	for bci := 0; bci < len(code); {
		starts.Add(bci)
		next := CheckedNext(code, bci)
		if next < 0 {
			return starts, &Fault{bci, "Bad instruction"}
		}
		bci = next
	}
	for bci := 0; bci < len(code); bci = Next(code, bci) {
		if op := Op(code[bci]); op.Is(Branches|Switches|LoadsLocal|StoresLocal) || op == Wide || op == Iinc || op == Ret {
			if reason := checkOperands(m, Decode(code, bci), starts); reason != "" {
				return starts, &Fault{bci, reason}
			}
		}
	}
	return starts, checkHandlers(m, starts)
}

// CheckedNext is like [Next] for any bytes. It returns -1 if no whole instruction starts at bci.
func CheckedNext(code []byte, bci int) int {
	length := int(ops[code[bci]].length)
	if length == 0 {
		length = variableLength(code, bci)
	}
	if length == 0 || bci+length > len(code) {
		return -1
	}
	return bci + length
}

// variableLength returns the length of a well-formed wide instruction or switch, and otherwise 0.
func variableLength(code []byte, bci int) int {
	op, operands := Op(code[bci]), switchOperands(bci)
	switch {
	case op == Wide && bci+1 < len(code):
		if widened := Op(code[bci+1]); widened == Iinc || widened == Ret || widened.Is(LoadsLocal|StoresLocal) && widened.Length() == 2 {
			return 2 * widened.Length()
		}
	case op == Tableswitch && operands+12 <= len(code), op == Lookupswitch && operands+8 <= len(code):
		if table := DecodeSwitch(code, bci); table.Count > 0 || table.Count == 0 && !table.Dense {
			return table.next - bci
		}
	}
	return 0
}

func checkOperands(m *Method, in Instruction, starts Bits) (reason string) {
	if !in.Op.Is(Branches|Switches) && int(in.Index)+max(1, in.Op.Kind().Slots()) > m.MaxLocals {
		return "Illegal local variable number"
	}
	for target := range in.Targets(m.Code) {
		if !starts.Has(target) {
			return "Illegal target of jump or branch"
		}
	}
	if in.Op == Lookupswitch {
		table := DecodeSwitch(m.Code, in.BCI)
		for i := 1; i < table.Count; i++ {
			previous, _ := table.Case(i - 1)
			if key, _ := table.Case(i); key <= previous {
				return "Bad lookupswitch instruction"
			}
		}
	}
	return ""
}

func checkHandlers(m *Method, starts Bits) *Fault {
	coverage := 0
	for _, h := range m.Handlers {
		switch coverage += int(h.End) - int(h.Start); {
		case h.Start >= h.End || !starts.Has(int(h.Start)) || !starts.Has(int(h.End)) && int(h.End) != len(m.Code):
			return &Fault{-1, "Illegal exception table range"}
		case !starts.Has(int(h.Target)):
			return &Fault{-1, "Illegal exception table handler"}
		case coverage > maxCoverage:
			return &Fault{-1, "Exception table too large"}
		}
	}
	return nil
}
