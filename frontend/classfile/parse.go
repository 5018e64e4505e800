package classfile

import (
	"cmp"
	"slices"
)

const (
	magic        = 0xcafebabe
	previewMinor = 0xffff
)

// A File is a parsed class file. Its zero value is ready for Parse, and reusing one reuses its buffers.
type File struct {
	Pool         // Data is the whole file
	Minor, Major uint16
	Flags        Flags
	This, Super  uint16 // class entries; Super is 0 only for java/lang/Object
	Interfaces   Indexes
	Fields       []Member
	Methods      []Member
	Attributes   Attributes

	label   string
	checker checker
}

// A Member is a field or method.
type Member struct {
	Flags            Flags
	Name, Descriptor uint16 // Utf8 entries
	Attributes       Attributes
}

// Options say which files Parse accepts.
type Options struct {
	Name     string // the name that the class is expected to have, for messages only; may be empty
	MaxMajor uint16 // the JDK's class-file version; 0 accepts any version
	Preview  bool   // --enable-preview was given
}

// ClassName returns the internal name of the class that the file defines.
func (f *File) ClassName() string { return f.Text(f.This) }

// SuperName returns the internal name of the superclass, or "" if there is none.
func (f *File) SuperName() string {
	if f.Super == 0 {
		return ""
	}
	return f.Text(f.Super)
}

// Parse finds the parts of the class file in data, which must not change while f is in use. Its error is an [*Error].
//
// If some method uses jsr, f describes an equivalent file whose subroutines are inlined, so read f.Data afterwards, never data.
// A method whose subroutines are ill-formed keeps them, and fails verification.
func (f *File) Parse(data []byte, options Options) (err error) {
	defer Catch(&err)
	f.label = cmp.Or(options.Name, "<Unknown>")
	f.parse(data, options)
	if f.Major < Java7 {
		if inlined := f.withoutSubroutines(); inlined != nil {
			f.parse(inlined, options)
		}
	}
	return nil
}

func truncated() { Fail(ClassFormatError, "Truncated class file") }

func (f *File) parse(data []byte, options Options) {
	const poolStart = 10
	if len(data) < 8 {
		truncated()
	}
	if found := u32(data, 0); found != magic {
		f.malformed("Incompatible magic value %d", found)
	}
	f.Data, f.Minor, f.Major = data, u16(data, 4), u16(data, 6)
	if options.MaxMajor != 0 {
		f.checkVersion(options)
	}
	if len(data) < poolStart {
		truncated()
	}
	r := Reader{Rest: data[f.parsePool(poolStart, int(u16(data, 8))):]}
	f.Flags, f.This, f.Super = Flags(r.U16()), r.U16(), r.U16()
	f.Interfaces = r.table(2)
	f.Fields = r.members(f.Fields[:0])
	f.Methods = r.members(f.Methods[:0])
	f.Attributes = r.attributes()
	if r.Short {
		truncated()
	}
	if !r.Done() {
		Fail(ClassFormatError, "Extra bytes at the end of class file %s", f.label)
	}
}

func (f *File) checkVersion(options Options) {
	refuse := func(format string, args ...any) {
		Fail(UnsupportedClassVersionError, format, append([]any{f.label, f.Major, f.Minor}, args...)...)
	}
	switch {
	case f.Major < Java1:
		refuse("%s (class file version %d.%d) was compiled with an invalid major version")
	case f.Major > options.MaxMajor:
		refuse("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", options.MaxMajor)
	case f.Major < Java12 || f.Minor == 0:
	case f.Minor != previewMinor:
		refuse("%s (class file version %d.%d) was compiled with an invalid non-zero minor version")
	case f.Major != options.MaxMajor:
		refuse("%s (class file version %d.%d) was compiled with preview features that are unsupported. "+
			"This version of the Java Runtime only recognizes preview features for class file version %d.%d", options.MaxMajor, previewMinor)
	case !options.Preview:
		refuse("Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'")
	}
}

// parsePool records where each entry starts, and returns where the pool ends.
func (f *File) parsePool(at, count int) int {
	if count == 0 {
		f.malformed("Illegal constant pool size 0")
	}
	data, offsets := f.Data, slices.Grow(f.Offsets[:0], count)[:count]
	f.Offsets, offsets[0] = offsets, 0
	for index := 1; index < len(offsets); index++ {
		if at+3 > len(data) {
			truncated()
		}
		offsets[index] = uint32(at)
		tag := Tag(data[at])
		if tag == TagUtf8 {
			at += 3 + int(data[at+1])<<8 + int(data[at+2])
			continue
		}
		at += int(tags[tag].size)
		if tags[tag].size == 0 {
			f.malformed("Unknown constant tag %d", tag)
		} else if tag == TagLong || tag == TagDouble {
			if index++; index == len(offsets) {
				f.malformed("Invalid constant pool entry %d", index-1)
			}
			offsets[index] = 0
		}
	}
	if at > len(data) {
		truncated()
	}
	return at
}

func (r *Reader) members(members []Member) []Member {
	for count := r.U16(); count > 0; count-- {
		head := r.Bytes(6)
		if len(head) < 6 {
			break
		}
		members = append(members, Member{Flags(u16(head, 0)), u16(head, 2), u16(head, 4), r.attributes()})
	}
	return members
}
