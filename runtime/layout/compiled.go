package layout

// CodeState is how much of a Code may still run.
type CodeState uint8

// The states of compiled code, in order.
const (
	CodeInUse   CodeState = iota
	CodeRetired           // no new frame enters it, but those that are in it go on
	CodeInvalid           // each frame that is in it deoptimises when it is returned to
)

// NoLoop is the Code.Loop of code that is entered by a call.
const NoLoop = -1

// CodeCache is the VM-wide record of compiled code. The region of compiled code has two halves: instructions, and
// the tables that describe them.
type CodeCache struct {
	All          Link[Code] // every Code, through Code.Next
	CodeTop      uint32     // bytes from CompiledStart that have ever been used
	TablesTop    uint32     // the same from TablesStart
	Compilations uint32     // the last Code.Number given out
}

// TablesStart is where the tables of compiled code begin.
const TablesStart = (CompiledStart + CodeEnd) / 2

// A MadeClass says which class a symbol in a DeoptTable stands for.
type MadeClass struct {
	Symbol uint32
	Class  ID[Class]
}

// AssumptionKind says what an Assumption claims about its Context.
type AssumptionKind uint8

// The kinds of assumption.
const (
	AssumeUniqueMethod AssumptionKind = iota // a call of Subject selects Answer on every instance
	AssumeUniqueClass                        // every instance is of exactly the class Answer
	AssumeCallSite                           // the call site at Code.Kept[Subject] keeps its target
)

// An Assumption is something that compiled code relies on and that may stop being true. It is an element of the list
// at its context's Class.Dependents.
type Assumption struct {
	Next            Link[Assumption]
	Code            Link[Code]
	Context         Link[Class]
	Subject, Answer uint32
	Kind            AssumptionKind
}

// A History is what the JIT remembers of a method.
type History struct {
	Loops Link[Code] // its on-stack replacements, through Code.NextLoop
	Traps Link[Trap]
	// CallsDue and BackEdgesDue are the counts at which the method is compiled. Its counters overflow sooner while the
	// warm cache has code for it.
	CallsDue, BackEdgesDue uint32
	BackEdgesAtInstall     uint32 // the count when the method last got code. Back edges since then are those of older frames
	Retirements            uint16 // how often code compiled for it has been given up
	LoopRetirements        uint16 // and code for its loops
	Retargets              uint8  // how often either was because a call site changed
	Queued                 bool   // it is waiting to be compiled, or being compiled
	LoopQueued             bool   // so is one of its loops
	Refused                bool   // it stays interpreted
	LoopRefused            bool   // so do its loops
}

// A Trap counts the deoptimisations for one reason at one bytecode.
type Trap struct {
	Next   Link[Trap]
	BCI    uint16
	Reason uint8 // an ssa.Reason
	Count  uint8
}
