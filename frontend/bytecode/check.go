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
	var buffer [128]int32
	branches := buffer[:0]
	for bci := 0; bci < len(code); {
		starts.Add(bci)
		info := &ops[code[bci]]
		next := bci + int(info.length)
		if next == bci || next > len(code) {
			if next = CheckedNext(code, bci); next < 0 {
				return starts, &Fault{bci, "Bad instruction"}
			}
		}
		if op := Op(code[bci]); info.flags&(Branches|Switches) != 0 {
			branches = append(branches, int32(bci))
		} else if info.flags&(LoadsLocal|StoresLocal) != 0 || op == Wide || op == Iinc || op == Ret {
			if in := Decode(code, bci); int(in.Index)+max(1, in.Op.Kind().Slots()) > m.MaxLocals {
				return starts, &Fault{bci, "Illegal local variable number"}
			}
		}
		bci = next
	}
	for _, bci := range branches {
		if reason := checkTargets(code, Decode(code, int(bci)), starts); reason != "" {
			return starts, &Fault{int(bci), reason}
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

func checkTargets(code []byte, in Instruction, starts Bits) (reason string) {
	const illegal = "Illegal target of jump or branch"
	if !starts.Has(in.Target) {
		return illegal
	}
	if !in.Op.Is(Switches) {
		return ""
	}
	table, previous := DecodeSwitch(code, in.BCI), int32(0)
	for i := range table.Count {
		key, target := table.Case(i)
		if !starts.Has(target) {
			return illegal
		}
		if i > 0 && key <= previous {
			return "Bad lookupswitch instruction"
		}
		previous = key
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
