package ssa

// An Op is what a value computes. Arithmetic is generic: the value's Type says on what, lane by lane for a vector.
type Op uint8

// The ops. Each comment gives the arguments, then the other fields of [Value] that matter.
const (
	OpInvalid Op = iota
	OpCopy       // x: left by ReplaceWith; the back end never sees one

	// These lie in the entry block.

	OpConst       // Aux: the integer, sign-extended, or the float's bits; for a Ref, null
	OpConstObject // Sym: an object, never null
	OpConstClass  // Sym: a class's link, an Int
	OpParam       // Aux: the argument's first JVM slot; in an on-stack replacement, the local's first slot
	OpHeldLock    // Aux: at an on-stack replacement, the object of the lock-stack entry that many below the top

	OpPhi // one argument for each predecessor, in order

	// Arithmetic has Java's meaning.

	OpAdd
	OpSub
	OpMul
	OpDiv      // x y: an integer y is not 0; MIN / -1 is MIN
	OpRem      // x y: an integer y is not 0; MIN % -1 is 0. On floats it is fmod
	OpUDiv     // x y: unsigned; y is not 0
	OpURem     // x y: unsigned; y is not 0
	OpMulHigh  // x y: the upper half of the signed product of Longs
	OpUMulHigh // x y: the upper half of the unsigned product of Longs
	OpAnd
	OpOr
	OpXor
	OpShl    // x n: n is an Int, of which only the low 5 or 6 bits count
	OpShr    // x n: arithmetic
	OpUShr   // x n: logical
	OpRotate // x n: to the left
	OpMin    // x y: as Math.min, so NaN wins and -0 < +0
	OpMax
	OpNeg
	OpAbs
	OpSqrt
	OpFloor         // needs SSE4.1
	OpCeil          // needs SSE4.1
	OpRint          // needs SSE4.1
	OpFMA           // x y z: x*y + z with one rounding; needs FMA
	OpPopCount      // x: an Int, for an Int or Long x; needs POPCNT
	OpLeadingZeros  // x: likewise; needs LZCNT
	OpTrailingZeros // x: likewise; needs BMI1
	OpByteSwap
	OpConvert    // x: Java's cast from x's type to the value's, among Int, Long, Float and Double; floats saturate
	OpZeroExtend // x: the Long with the Int's 32 bits
	OpNarrow     // x; Mem: the Int's low bits, extended as a load of Byte, Char or Short does
	OpBitcast    // x: the same bits as another type of the same size
	OpCompare3   // x y: the Int -1, 0 or 1 for signed or float operands; Aux: the result if either is NaN
	OpCompare    // x y; Cond: the Int 1 if it holds, else 0
	OpSelect     // x y a b; Cond: a if it holds, else b

	// An access moves Mem bytes and names its Alias. Its object is not null and its index is in range.
	// A store of a Ref marks a card unless it has FlagNoBarrier.

	OpLoadField    // object; Aux: offset; Sym: the field's class, if it has one
	OpStoreField   // object value; Aux, Sym likewise
	OpLoadStatic   // Sym: the class; Aux: offset from its mirror, of a static field or constant slot
	OpStoreStatic  // value; Sym, Aux likewise
	OpLoadElement  // array index: at index * Mem's lane size + Aux bytes after the first element; index is an Int, not negative
	OpStoreElement // array index value; Aux likewise
	OpLoadRaw      // base offset: at the Long offset from object base; if base is null, the offset is an absolute address
	OpStoreRaw     // base offset value. A raw store of a Ref marks the card of the address if base is an array, else of base
	OpCompareSwap  // base offset expected value: atomic, addressed as OpLoadRaw; gives what it found, as a load of Mem would
	OpSwap         // base offset value: atomic; gives the old value
	OpFetchAdd     // base offset delta: atomic; gives the old value
	OpArrayLength  // array
	OpLoadClass    // object: its class's link
	OpLoadRecord   // link; Aux: offset in that record
	OpLoadThread   // Aux: offset in the current thread's record
	OpAddress      // base offset: the Addr that OpLoadRaw would read
	OpArrayCopy    // from fromIndex to toIndex count: moves Mem elements, which may overlap, and marks cards; all checks are done
	OpFence        // Aux: FenceCompiler or FenceFull

	OpNew          // Sym: an initialised class; Aux: the instance's size, with the room of any OpNewBeside. Zeroed. State
	OpNewArray     // class length: the array class's link, and a length that is not negative; Mem: element type. Zeroed. State
	OpNewBeside    // neighbour length: the object of class Sym that is Aux bytes after a new one; the constant length is -1 for an instance
	OpBox          // number cache: as Integer.valueOf or Long.valueOf; Class, Mem, Alias, State; Aux: see [BoxAux]. The back end never sees one
	OpMonitorEnter // object, not null. State: after the entry, with the lock held
	OpMonitorExit  // object: the top entry of the lock stack. Never a safepoint

	OpGuard      // x y; Cond, Reason, State: deoptimises unless the condition holds
	OpPoll       // State: a safepoint if one was asked for
	OpCheckpoint // State: does nothing, but offers a state to passes that add guards or allocations; the back end never sees one
	OpKeepAlive  // object: does nothing, but the object is reachable until here

	// A call has one argument for each of the method's, the receiver first and not null, and its State is InCall.
	// An op that Throws may be the last of its block, which then has two successors: the normal one, where alone
	// the result exists, and a landing pad. Each has no other predecessor. Anywhere else, an exception leaves the
	// compiled frame, unless the value has FlagCatchByDeopt.

	OpCall          // Sym: the method
	OpCallVirtual   // Sym: the resolved method; Aux: its vtable index
	OpCallInterface // Sym: the resolved method. The call checks that the receiver implements its interface
	OpCallRuntime   // Aux: a layout.Service, with its operands
	OpException     // the exception; first in a landing pad

	OpVirtual // an object that a State describes and deoptimisation allocates; in no block. See [Func.Slots]

	// Only the vectoriser makes these. On vectors, a shift's count is a constant or a vector of counts that are in range;
	// OpCompare gives a mask, whose lanes are all ones or all zeros; OpConvert does not saturate; and a load may
	// extend its lanes.

	OpBroadcast    // x: the scalar in every lane
	OpReduce       // x: the lanes combined by the Op in Aux, or for OpCopy the last; or x start: start with each of them in turn
	OpRamp         // each lane's own number, times Aux
	OpPowers       // Aux to the power of the number of lanes that follow
	OpBlend        // mask a b: a where the mask is set, else b
	OpAndNot       // x y: ^x & y
	OpWiden        // x; Mem: x's lane, for its sign; Aux: which of the equal pieces of x to extend
	OpPack         // x, or x y: the lanes at half their width, in which they fit; Mem: the lane, for its sign. Longs are cut
	OpJoin         // x y: the lanes of both
	OpMulPairs     // x y: the sums of neighbouring products of Shorts, as Ints
	OpMulHalves    // x y: the products of the lower halves of Longs; Mem: Int if they are signed
	OpSigns        // x: an Int with the top bit of each byte
	OpReverse      // x: the lanes in the opposite order
	OpSlide        // x y: the last lane of x, then all but the last of y
	OpLoadStrided  // array index stride: as OpLoadElement, of every so many elements; may read 15 bytes further
	OpStoreTriples // array index value: as OpStoreElement, of the low three bytes of each Int
	OpGather       // array indices mask: for each lane of the mask, a lane's worth of bytes from the element of type Mem on
	OpStoreMasked  // array index value mask: as OpStoreElement, of the lanes of the mask

	// Each block ends with one of these, or with an op that Throws.

	OpJump
	OpIf          // x y; Cond: to the first successor if it holds, else to the second
	OpSwitch      // x: to the successor that Block.Cases gives for the Int, else to the first
	OpReturn      // the result, if any
	OpThrow       // exception: not null; unwinds to the caller, with all of the frame's locks already released
	OpDeoptimize  // Reason, State
	OpUnreachable // control never gets here
	// NumOps is the number of ops.
	NumOps
)

// The strengths of OpFence.
const (
	FenceCompiler = iota // orders accesses in the compiler alone, which on amd64 is acquire and release
	FenceFull            // also keeps earlier stores before later loads
)

// Effects says what an op does besides computing its result.
type Effects uint16

// The effects.
const (
	Reads     Effects = 1 << iota // reads the value's Alias class
	Writes                        // writes it
	Pinned                        // is safe only below the checks that precede it
	Keep                          // stays even if its result is unused
	HasState                      // carries a State
	Safepoint                     // objects may move, and the frame may be deoptimised
	Throws                        // may throw
	Ends                          // ends a block
	Commutes                      // its two arguments may be exchanged
	HasCond                       // tests Cond on its first two arguments
	Unique                        // each run gives a different result, so two are never merged
)

const (
	variadic = -1

	loads     = Reads | Pinned
	stores    = Writes | Pinned | Keep
	atomic    = loads | stores
	allocates = HasState | Safepoint | Throws | Pinned | Unique
	calls     = atomic | HasState | Safepoint | Throws
)

type opInfo struct {
	name    string
	args    int8
	effects Effects
}

var ops = [NumOps]opInfo{
	OpInvalid: {"invalid", 0, 0},
	OpCopy:    {"copy", 1, 0},

	OpConst:       {"const", 0, 0},
	OpConstObject: {"constobject", 0, 0},
	OpConstClass:  {"constclass", 0, 0},
	OpParam:       {"param", 0, Pinned},
	OpHeldLock:    {"heldlock", 0, Pinned},
	OpPhi:         {"phi", variadic, Pinned | Unique},

	OpAdd:           {"add", 2, Commutes},
	OpSub:           {"sub", 2, 0},
	OpMul:           {"mul", 2, Commutes},
	OpDiv:           {"div", 2, Pinned},
	OpRem:           {"rem", 2, Pinned},
	OpUDiv:          {"udiv", 2, Pinned},
	OpURem:          {"urem", 2, Pinned},
	OpMulHigh:       {"mulhigh", 2, Commutes},
	OpUMulHigh:      {"umulhigh", 2, Commutes},
	OpAnd:           {"and", 2, Commutes},
	OpOr:            {"or", 2, Commutes},
	OpXor:           {"xor", 2, Commutes},
	OpShl:           {"shl", 2, 0},
	OpShr:           {"shr", 2, 0},
	OpUShr:          {"ushr", 2, 0},
	OpRotate:        {"rotate", 2, 0},
	OpMin:           {"min", 2, Commutes},
	OpMax:           {"max", 2, Commutes},
	OpNeg:           {"neg", 1, 0},
	OpAbs:           {"abs", 1, 0},
	OpSqrt:          {"sqrt", 1, 0},
	OpFloor:         {"floor", 1, 0},
	OpCeil:          {"ceil", 1, 0},
	OpRint:          {"rint", 1, 0},
	OpFMA:           {"fma", 3, 0},
	OpPopCount:      {"popcount", 1, 0},
	OpLeadingZeros:  {"leadingzeros", 1, 0},
	OpTrailingZeros: {"trailingzeros", 1, 0},
	OpByteSwap:      {"byteswap", 1, 0},
	OpConvert:       {"convert", 1, 0},
	OpZeroExtend:    {"zeroextend", 1, 0},
	OpNarrow:        {"narrow", 1, 0},
	OpBitcast:       {"bitcast", 1, 0},
	OpCompare3:      {"compare3", 2, 0},
	OpCompare:       {"compare", 2, HasCond},
	OpSelect:        {"select", 4, HasCond},

	OpLoadField:    {"loadfield", 1, loads},
	OpStoreField:   {"storefield", 2, stores},
	OpLoadStatic:   {"loadstatic", 0, loads},
	OpStoreStatic:  {"storestatic", 1, stores},
	OpLoadElement:  {"loadelement", 2, loads},
	OpStoreElement: {"storeelement", 3, stores},
	OpLoadRaw:      {"loadraw", 2, loads},
	OpStoreRaw:     {"storeraw", 3, stores},
	OpCompareSwap:  {"compareswap", 4, atomic},
	OpSwap:         {"swap", 3, atomic},
	OpFetchAdd:     {"fetchadd", 3, atomic},
	OpArrayLength:  {"arraylength", 1, Pinned},
	OpLoadClass:    {"loadclass", 1, Pinned},
	OpLoadRecord:   {"loadrecord", 1, loads},
	OpLoadThread:   {"loadthread", 0, loads},
	OpAddress:      {"address", 2, Pinned | Unique},
	OpArrayCopy:    {"arraycopy", 5, atomic},
	OpFence:        {"fence", 0, atomic},

	OpNew:          {"new", 0, allocates},
	OpNewArray:     {"newarray", 2, allocates},
	OpNewBeside:    {"newbeside", 2, Pinned | Unique},
	OpBox:          {"box", 2, allocates},
	OpMonitorEnter: {"monitorenter", 1, atomic | HasState | Safepoint},
	OpMonitorExit:  {"monitorexit", 1, atomic},

	OpGuard:      {"guard", 2, Pinned | Keep | HasState | HasCond},
	OpPoll:       {"poll", 0, Pinned | Keep | HasState | Safepoint},
	OpCheckpoint: {"checkpoint", 0, Pinned | Keep | HasState},
	OpKeepAlive:  {"keepalive", 1, Pinned | Keep},

	OpCall:          {"call", variadic, calls},
	OpCallVirtual:   {"callvirtual", variadic, calls},
	OpCallInterface: {"callinterface", variadic, calls},
	OpCallRuntime:   {"callruntime", variadic, calls},
	OpException:     {"exception", 0, Pinned | Keep | Unique},
	OpVirtual:       {"virtual", variadic, Unique},

	OpBroadcast:    {"broadcast", 1, 0},
	OpReduce:       {"reduce", variadic, 0},
	OpRamp:         {"ramp", 0, 0},
	OpPowers:       {"powers", 0, 0},
	OpBlend:        {"blend", 3, 0},
	OpAndNot:       {"andnot", 2, 0},
	OpWiden:        {"widen", 1, 0},
	OpPack:         {"pack", variadic, 0},
	OpJoin:         {"join", 2, 0},
	OpMulPairs:     {"mulpairs", 2, Commutes},
	OpMulHalves:    {"mulhalves", 2, Commutes},
	OpSigns:        {"signs", 1, 0},
	OpReverse:      {"reverse", 1, 0},
	OpLoadStrided:  {"loadstrided", 3, loads},
	OpSlide:        {"slide", 2, 0},
	OpStoreTriples: {"storetriples", 3, stores},
	OpGather:       {"gather", 3, loads},
	OpStoreMasked:  {"storemasked", 4, stores},

	OpJump:        {"jump", 0, Ends | Keep},
	OpIf:          {"if", 2, Ends | Keep | HasCond},
	OpSwitch:      {"switch", 1, Ends | Keep},
	OpReturn:      {"return", variadic, Ends | Keep},
	OpThrow:       {"throw", 1, Ends | Keep},
	OpDeoptimize:  {"deoptimize", 0, Ends | Keep | HasState},
	OpUnreachable: {"unreachable", 0, Ends | Keep},
}

func (o Op) String() string { return ops[o].name }

// Has reports whether the op has any of the given effects.
func (o Op) Has(e Effects) bool { return ops[o].effects&e != 0 }

// IsConstant reports whether the op is one of the three kinds of constant.
func (o Op) IsConstant() bool { return o >= OpConst && o <= OpConstClass }

// IsCall reports whether the op calls Java code or Go.
func (o Op) IsCall() bool { return o >= OpCall && o <= OpCallRuntime }
