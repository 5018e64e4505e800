package classpath

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"cortado/frontend/classfile"
)

const classSuffix = ".class"

// A Path is a list of folders and jars. Like HotSpot, it passes over an element that is neither. Its zero value is empty.
type Path struct {
	mutex    sync.Mutex
	elements []element
}

type element struct {
	name string
	jar  func() map[string]*zip.File // nil unless it is a jar
}

// Append adds the elements of a list separated by colons. Each is opened when first searched.
func (p *Path) Append(list string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, name := range filepath.SplitList(list) {
		if name != "" {
			p.elements = append(p.elements, element{name, sync.OnceValue(func() map[string]*zip.File { return openJar(name) })})
		}
	}
}

func openJar(name string) map[string]*zip.File {
	archive, _ := zip.OpenReader(name) // stays open as long as the VM may load from it
	if archive == nil {
		return nil
	}
	entries := make(map[string]*zip.File, len(archive.File))
	for _, entry := range archive.File {
		entries[entry.Name] = entry
	}
	return entries
}

// ReadClass returns the first class file for an internal name, and the element that holds it.
// The error is [fs.ErrNotExist] itself if there is none.
func (p *Path) ReadClass(class string) (data []byte, source string, err error) {
	p.mutex.Lock()
	elements := p.elements
	p.mutex.Unlock()
	if len(elements) == 0 || !classfile.ValidClassName(class) {
		return nil, "", fs.ErrNotExist
	}
	file := classfile.ToUTF8(class) + classSuffix
	for _, e := range elements {
		switch data, err := e.read(file); {
		case err == nil:
			return data, e.name, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, e.name, fmt.Errorf("reading %s from %s: %w", file, e.name, err)
		}
	}
	return nil, "", fs.ErrNotExist
}

func (e element) read(file string) ([]byte, error) {
	entries := e.jar()
	if entries == nil {
		name := filepath.Join(e.name, file)
		if unix.Access(name, unix.F_OK) != nil {
			return nil, fs.ErrNotExist
		}
		return os.ReadFile(name)
	}
	entry := entries[file]
	if entry == nil {
		return nil, fs.ErrNotExist
	}
	stream, err := entry.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(stream, maxClassSize))
	return data, errors.Join(err, stream.Close())
}

// Boot is everything that the boot loader reads.
type Boot struct {
	JDK      *JDK
	Image    *Image
	Appended Path // -Xbootclasspath/a and agents' additions; its classes belong to the unnamed module

	patches map[string]*Path
}

// OpenBoot opens the JDK's run-time image.
func OpenBoot(jdk *JDK) (*Boot, error) {
	image, err := OpenImage(jdk.ImagePath())
	if err != nil {
		return nil, fmt.Errorf("cannot read the JDK's classes: %w", err)
	}
	return &Boot{JDK: jdk, Image: image, patches: map[string]*Path{}}, nil
}

// Patch puts a list of folders and jars in front of a module's classes. It must be called before any class is read.
func (b *Boot) Patch(module, list string) {
	if b.patches[module] == nil {
		b.patches[module] = new(Path)
	}
	b.patches[module].Append(list)
}

// ReadClass returns the class file of a module's class, perhaps in buffer. Patch names the folder or jar
// that supplied it, and is empty for the image. The error is [fs.ErrNotExist] itself if there is no such class.
func (b *Boot) ReadClass(module, class string, buffer []byte) (data []byte, patch string, err error) {
	if path := b.patches[module]; path != nil {
		if data, patch, err = path.ReadClass(class); !errors.Is(err, fs.ErrNotExist) {
			return data, patch, err
		}
	}
	data, err = b.Image.ReadClass(module, class, buffer)
	return data, "", err
}
