package layout

// A Service is something that generated code asks Go to do. Its operands are in Thread.Operands, in the order given
// here, and its result comes back in the first. Any service may collect or throw, unless it says otherwise.
type Service uint64

// The services.
const (
	// Argument services: RBX is a method whose arguments are in place. All but the first end by jumping to an entry.

	ServiceNative          Service = iota // runs a native method, locking if it is synchronized; the result is in RAX
	ServiceFirstCall                      // binds or prepares the method, or throws for an abstract one
	ServiceCounterOverflow                // the method has become hot
	ServiceEntryPoll                      // the poll at the method's entry failed: a safepoint or a stack overflow
	ServiceSelectInterface                // the receiver's row has no method yet for this interface method, or it has no row
	ServiceSupplyArray                    // (array class, int32 length, slot): replaces an argument in a register with a new array

	ServicePoll           // a poll in a loop failed; throws only into the interpreter
	ServiceNullFault      // entered by the signal handler
	ServiceCrash          // (signal, address, flags): entered by the signal handler for any other fault
	ServiceRaise          // (Fault, detail, detail): throws
	ServiceInitialize     // (class)
	ServiceNewInstance    // (class) Ref
	ServiceNewWithRoom    // (class, size) Ref: an instance at the start of that much zeroed memory
	ServiceNewArray       // (array class, int32 length) Ref
	ServiceNewMultiArray  // (array class, dimensions, address of the last length; the others are in the slots above it) Ref
	ServiceFinalizable    // (Ref): Object.<init> has returned for an instance of a ClassFinalizable class
	ServiceIdentityHash   // (Ref) hash; neither collects nor throws
	ServiceMonitorEnter   // (Ref): blocks until the lock is ours, and pushes the entry
	ServiceMonitorExit    // (Ref): unlocks, wherever the entry is, or throws IllegalMonitorStateException
	ServiceMonitorWake    // (Ref): wakes a thread parked on an object just unlocked; neither collects nor throws
	ServiceResolve        // () handler: the interpreter's current instruction needs resolving
	ServiceUnbalanced     // () Ref: makes the exception for an interpreted frame that is unwound with locks still held
	ServiceTrace          // (1 if it has only just been entered): a traced method is about to run a bytecode
	ServiceFindHandler    // (exception, Catcher) exception: resolves the class that a handler catches
	ServiceLoopOverflow   // the interpreter is at the head of a loop that has become hot
	ServiceDeoptimize     // a guard failed; the site says why
	ServiceDeoptimizeLate // (result or exception, 1 if exception): a call came back to invalid code
	ServiceForeign        // (address of the call's record): C code has called a JNI function; never throws
	NumServices
)

// TakesArguments reports whether s is an argument service.
func (s Service) TakesArguments() bool { return s < ServicePoll }

// A Fault is an exception that generated code asks ServiceRaise for.
type Fault uint64

// The faults, with their details.
const (
	FaultNullPointer Fault = iota
	FaultDivideByZero
	FaultIndex           // (int32 index, int32 length)
	FaultNegativeSize    // (int32 length)
	FaultClassCast       // (the object's class, the class wanted)
	FaultArrayStore      // (the value's class)
	FaultMonitorState    //
	FaultStackOverflow   //
	FaultNotImplementing // (the receiver's class, the interface)
)

// A Stub is a shared piece of generated code.
type Stub uint32

// The stubs. The exit stubs are apart from these, in Globals.Exits.
const (
	// StubThrow is called with an exception in RAX, and unwinds from the return address. At a return address outside
	// generated code, which is an entry frame's, it stores the exception in Thread.Exception and returns there.
	StubThrow Stub = iota
	// StubUnwindCaller is jumped to with an exception in RAX, to leave the frame at RBP and throw in its caller.
	StubUnwindCaller
	// StubMonitorEnter is called when the object in Operands[0] is locked. It pushes a nested entry, or spins and takes
	// the lock, or goes on to ServiceMonitorEnter. It preserves all registers.
	StubMonitorEnter
	// StubSubtype tests whether the class in Operands[0] is a subtype of that in Operands[1], and leaves 1 or 0 in
	// Operands[0]. It preserves all registers and is no safepoint.
	StubSubtype
	// StubDeoptimizeOnReturn replaces return addresses into invalid code. It goes to ServiceDeoptimizeLate with its own
	// address as the return address; so does the unwinder when it meets that address.
	StubDeoptimizeOnReturn
	// StubCopy moves RDX bytes from the address in RSI to that in RDI. They may overlap, and no aligned element is torn. It
	// changes RAX, RCX, RDX, RSI, RDI and XMM0 to XMM8, clears the upper halves of all vector registers, and is no safepoint.
	StubCopy
	// StubCopyRefs is StubCopy for the elements of a reference array, and marks their cards.
	StubCopyRefs
	// StubForward is the entry of a method that has been replaced. It goes on to the replacement.
	StubForward
	NumStubs
)
