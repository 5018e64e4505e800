package layout

import (
	"sort"
	"sync/atomic"
	"unsafe"
)

// A Code describes one compilation's machine code.
type Code struct {
	Method    Link[Method]
	Start     CodeOffset
	Size      uint32
	FrameSize uint32     // the bytes below RBP
	Sites     Span[Site] // in order of Return
	Scopes    Span[Scope]
	Roots     Span[Root]
	Deopt     Span[byte] // see DeoptTable
	Made      Span[MadeClass]
	// Kept holds the object of each of the compilation's symbols, from 1, and then the mirror of each class that the code
	// names and that could be unloaded. They are weak, except while a frame is in the code.
	Kept        Span[Ref]
	Assumptions Span[Assumption]

	Next, NextLoop Link[Code]
	Number         uint32       // of its compilation
	TablesSize     uint32       // of this record and the tables that follow it
	Loop           int32        // the bytecode index that it is entered at, or NoLoop
	Frozen         atomic.Int32 // how many frames of continuations that are not running are in it
	State          CodeState
}

// A Site describes a compiled frame at one return address.
type Site struct {
	Return    uint32 // from Code.Start
	Pad       uint32 // from Code.Start: where an exception resumes, or zero if it leaves the frame
	Deopt     uint32 // in Code.Deopt
	FirstRoot uint32 // in Code.Roots; sites share their lists
	RootCount uint16
	Scope     uint16 // the innermost one, in Code.Scopes
}

// PadDeoptimize is the Pad of a site whose handlers and locks were left out of the code: an exception there must
// deoptimise the frame and be thrown again in the interpreter. No real pad is so near the start.
const PadDeoptimize = 1

// Offsets within a Code and a Site.
const (
	CodeStart  = unsafe.Offsetof(Code{}.Start)
	CodeSites  = unsafe.Offsetof(Code{}.Sites)
	SiteReturn = unsafe.Offsetof(Site{}.Return)
	SitePad    = unsafe.Offsetof(Site{}.Pad)
	SiteSize   = unsafe.Sizeof(Site{})
)

// NoCaller is the Caller of the outermost Scope.
const NoCaller = -1

// A Scope is a position in a method that may have been inlined.
type Scope struct {
	Method Link[Method]
	Caller int32 // in Code.Scopes
	BCI    uint16
	Locks  uint16 // the lock stack entries that this method has pushed here
}

// A Root is a place in a compiled frame that holds a reference: a slot's distance in bytes from RBP, or a register's
// number times SlotSize, with flags in the low bits.
type Root int16

// The flags of a Root.
const (
	RootWide       Root = 1 << iota // the place holds the object's 64-bit address (the base for null) rather than a Ref
	RootInRegister                  // which needs a site that calls a service
)

// Offset returns the distance from RBP of a root that is not in a register.
func (r Root) Offset() int { return int(r &^ (SlotSize - 1)) }

// Register returns the register of a root that is in one.
func (r Root) Register() Register { return Register(r / SlotSize) }

// CodeAt returns the compiled code that holds pc, or nil.
func (m Memory) CodeAt(pc CodeOffset) *Code { return m.CodeMapEntry(pc).Get() }

// CodeMapEntry returns the entry of the code map that covers pc.
func (m Memory) CodeMapEntry(pc CodeOffset) *Link[Code] {
	return At[Link[Code]](m, CodeMapStart+uintptr(pc>>CodeGranuleShift)*unsafe.Sizeof(Link[Code]{}))
}

// SiteAt returns the site with the return address pc, or nil.
func (c *Code) SiteAt(pc CodeOffset) *Site {
	sites, offset := c.Sites.Slice(), uint32(pc-c.Start)
	i := sort.Search(len(sites), func(i int) bool { return sites[i].Return >= offset })
	if i == len(sites) || sites[i].Return != offset {
		return nil
	}
	return &sites[i]
}

// RootsAt returns the places of a site's references.
func (c *Code) RootsAt(s *Site) []Root { return c.Roots.Slice()[s.FirstRoot:][:s.RootCount] }
