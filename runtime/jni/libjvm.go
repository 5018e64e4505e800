package jni

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// The JDK's libraries use the helpers in its libjava.so, and that is linked against HotSpot's libjvm.so. So a library of that
// name is made in memory and loaded first. It has no code, only symbols with absolute addresses: the few that those helpers
// call, and a trap for the rest, which only the natives of java.base would reach.
const (
	libJVM        = "libjvm.so"
	libJVMVersion = "SUNWprivate_1.1"
)

var (
	vsnprintf = libc.Function{Name: "vsnprintf"}
	vfprintf  = libc.Function{Name: "vfprintf"}
)

func (b *bridge) provideLibJVM(t *thread.Thread) error {
	symbols := map[string]libc.Address{}
	for _, name := range [...]string{"libjava.so", "libnet.so"} {
		for _, symbol := range importsOf(filepath.Join(class.Of(t).Path().JDK.Home, "lib", name)) {
			symbols[symbol] = b.shared.functions[missingFromLibJVM]
		}
	}
	symbols["jio_vsnprintf"], symbols["jio_vfprintf"] = vsnprintf.Address(), vfprintf.Address()
	symbols["JNI_GetCreatedJavaVMs"] = b.shared.functions[getCreatedJavaVMs]
	symbols["JVM_IsStaticallyLinked"] = b.shared.functions[isStaticallyLinked]
	_, err := loadImage(sharedObject(libJVM, libJVMVersion, symbols))
	return err
}

// importsOf returns what a library needs of libjvm.so. One that cannot be read needs nothing, since it cannot be loaded either.
func importsOf(path string) (names []string) {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.ImportedSymbols()
	for _, symbol := range symbols {
		if symbol.Library == libJVM {
			names = append(names, symbol.Name)
		}
	}
	return names
}

func loadImage(image []byte) (libc.Library, error) {
	fd, err := unix.MemfdCreate(libJVM, unix.MFD_CLOEXEC) // it stays open, so that its name is never another library's
	if err != nil {
		return 0, err
	}
	if _, err := unix.Write(fd, image); err != nil {
		return 0, err
	}
	return libc.Open(fmt.Sprint("/proc/self/fd/", fd))
}

// prepareLibJava tells libjava.so, if a library has brought it in, the encoding that its helpers are to use.
func (b *bridge) prepareLibJava(t *thread.Thread, library libc.Library) {
	initialize, err := library.Find("InitializeEncoding")
	if _, other := library.Find("JNU_NewStringPlatform"); err != nil || other != nil || b.knowsEncoding.Swap(true) {
		return
	}
	encoding := posix.Property(t, "sun.jnu.encoding")
	name := libc.Calloc(len(encoding) + 1)
	defer libc.Free(name)
	storeText(name, encoding)
	b.callHook(t, initialize, addressOf(b.ensureEnv(t)), name)
}

// versionDefinition is an Elf64_Verdef with its one Elf64_Verdaux.
type versionDefinition struct {
	Revision, Flags, Index, Count uint16
	Hash, Aux, Next               uint32
	Name, _                       uint32
}

// sharedObject returns an ELF library in which each symbol has one version and an absolute address.
func sharedObject(name, version string, addresses map[string]libc.Address) []byte {
	const headerSize, segmentSize, numSegments, versionIndex = 64, 56, 3, 2
	var names strings.Builder
	intern := func(text string) uint32 {
		names.WriteString(text + "\x00")
		return uint32(names.Len() - len(text) - 1)
	}
	intern("")
	symbols, versions := []elf.Sym64{{}}, []uint16{0}
	hash := []uint32{1, uint32(len(addresses) + 1), uint32(len(addresses)), 0} // one bucket, whose chain runs down from the last
	for i, symbol := range slices.Sorted(maps.Keys(addresses)) {
		symbols = append(symbols, elf.Sym64{
			Name: intern(symbol), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: uint16(elf.SHN_ABS), Value: uint64(addresses[symbol]),
		})
		versions, hash = append(versions, versionIndex), append(hash, uint32(i))
	}
	definitions := []versionDefinition{
		{Revision: 1, Flags: uint16(elf.VER_FLG_BASE), Index: 1, Count: 1, Hash: symbolHash(name), Aux: 20, Next: 28, Name: intern(name)},
		{Revision: 1, Index: versionIndex, Count: 1, Hash: symbolHash(version), Aux: 20, Name: intern(version)},
	}

	image := make([]byte, headerSize+numSegments*segmentSize)
	place := func(data any) uint64 {
		image = append(image, make([]byte, -len(image)&7)...)
		start := len(image)
		image, _ = binary.Append(image, binary.LittleEndian, data) // every type here has a fixed size
		return uint64(start)
	}
	entry := func(tag elf.DynTag, value uint64) elf.Dyn64 { return elf.Dyn64{Tag: int64(tag), Val: value} }
	dynamic := place([]elf.Dyn64{
		entry(elf.DT_SONAME, uint64(definitions[0].Name)), entry(elf.DT_HASH, place(hash)),
		entry(elf.DT_SYMTAB, place(symbols)), entry(elf.DT_SYMENT, elf.Sym64Size),
		entry(elf.DT_STRTAB, place([]byte(names.String()))), entry(elf.DT_STRSZ, uint64(names.Len())),
		entry(elf.DT_VERSYM, place(versions)), entry(elf.DT_VERDEF, place(definitions)), entry(elf.DT_VERDEFNUM, uint64(len(definitions))),
		entry(elf.DT_NULL, 0),
	})
	segment := func(kind elf.ProgType, start, end, alignment uint64) elf.Prog64 {
		return elf.Prog64{Type: uint32(kind), Flags: uint32(elf.PF_R | elf.PF_W), Off: start, Vaddr: start, Filesz: end - start, Memsz: end - start, Align: alignment}
	}
	header := elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
		Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: numSegments,
	}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	end := uint64(len(image))
	_, _ = binary.Encode(image, binary.LittleEndian, header)
	_, _ = binary.Encode(image[headerSize:], binary.LittleEndian, [numSegments]elf.Prog64{
		segment(elf.PT_LOAD, 0, end, layout.PageSize), segment(elf.PT_DYNAMIC, dynamic, end, 8), segment(elf.PT_GNU_STACK, 0, 0, 16),
	})
	return image
}

// symbolHash is the hash function of the System V ABI.
func symbolHash(name string) (hash uint32) {
	for i := range len(name) {
		hash = hash<<4 + uint32(name[i])
		hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
	}
	return hash
}
