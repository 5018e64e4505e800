package ssa

// A Cond is a relation between the first two arguments, x and y, of an If, Guard, Select or Compare.
// Conditions come in opposite pairs.
type Cond uint8

// The conditions.
const (
	Eq Cond = iota // any type; false if either float is NaN
	Ne

	Lt // signed integers
	Ge
	Le
	Gt

	Below // unsigned integers
	AboveEq
	BelowEq
	Above

	FloatLt // false if either is NaN, and so the opposite is then true
	FloatNotLt
	FloatLe
	FloatNotLe

	Subclass // class x is class y or a subtype of it
	NotSubclass
	Instance // object x is not null and its class is a Subclass of y
	NotInstance
	Castable // object x is null or its class is a Subclass of y
	NotCastable

	AddFits // x + y does not overflow the signed type
	AddOverflows
	SubFits
	SubOverflows
	MulFits
	MulOverflows
	numConds
)

var condNames = [numConds]string{
	"eq", "ne", "lt", "ge", "le", "gt", "below", "aboveeq", "beloweq", "above", "flt", "fnotlt", "fle", "fnotle",
	"subclass", "notsubclass", "instance", "notinstance", "castable", "notcastable",
	"addfits", "addoverflows", "subfits", "suboverflows", "mulfits", "muloverflows",
}

func (c Cond) String() string { return condNames[c] }

// Not returns the condition that holds exactly when c does not.
func (c Cond) Not() Cond { return c ^ 1 }

// CanSwap reports whether c is an equality or an integer order, which Swapped can mirror.
func (c Cond) CanSwap() bool { return c <= Above }

// Swapped returns the condition that holds of (y, x) exactly when c holds of (x, y).
func (c Cond) Swapped() Cond {
	return [...]Cond{Eq: Eq, Ne: Ne, Lt: Gt, Ge: Le, Le: Ge, Gt: Lt, Below: Above, AboveEq: BelowEq, BelowEq: AboveEq, Above: Below}[c]
}

// IsTypeTest reports whether c asks about classes.
func (c Cond) IsTypeTest() bool { return c >= Subclass && c <= NotCastable }

// A Reason says why compiled code gave way to the interpreter. The VM counts deoptimisations by the method and bytecode
// index of the innermost state and by reason, and a later compilation does not make the same bet there.
type Reason uint8

// The reasons.
const (
	ReasonNone          Reason = iota
	ReasonNullCheck            // a null reference
	ReasonBoundsCheck          // an index out of range, or a negative array size
	ReasonDivideByZero         // an integer divisor of zero
	ReasonClassCheck           // a failed checkcast
	ReasonStoreCheck           // a failed aastore
	ReasonTypeProfile          // a class, or a null, that the profile had not seen
	ReasonUnreached            // a branch that the profile had not seen taken
	ReasonUnresolved           // a constant-pool entry or call site not yet linked
	ReasonUninitialized        // a class not yet initialised
	ReasonException            // an exception for a handler that was left out
	ReasonIntrinsic            // arguments that an intrinsic leaves to the method's own code
	ReasonHoisted              // a guard that was moved out of a loop or made stronger
	ReasonLoopLimit            // a counted loop whose counter might overflow
	ReasonLongLoop             // a loop that would have gone on too long without a poll
	ReasonTripCount            // an inner loop with another number of iterations than in the profile
	// NumReasons is the number of reasons.
	NumReasons
)

var reasonNames = [NumReasons]string{
	"none", "null_check", "bounds_check", "divide_by_zero", "class_check", "store_check", "type_profile", "unreached",
	"unresolved", "uninitialized", "exception", "intrinsic", "hoisted", "loop_limit", "long_loop", "trip_count",
}

func (r Reason) String() string { return reasonNames[r] }
