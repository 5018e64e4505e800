package image

import (
	"fmt"
	"math/rand/v2"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/lang"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

var savedProperties = staticField{"jdk/internal/misc/VM", "savedProps"}

// A resumption is the state of Resume.
type resumption struct {
	plan    *Plan
	thread  *thread.Thread
	classes *class.System
}

var (
	putInMap        = thread.Method{Class: "java/util/HashMap", Name: "put", Descriptor: "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"}
	putInProperties = thread.Method{Class: "java/util/Properties", Name: "put", Descriptor: putInMap.Descriptor}
	getProperty     = thread.Method{Class: "java/lang/System", Name: "getProperty", Descriptor: "(Ljava/lang/String;)Ljava/lang/String;"}
)

// Resume makes a mapped VM this process's own, with t as its main thread.
func (p *Plan) Resume(t *thread.Thread) {
	r := &resumption{plan: p, thread: t, classes: class.Of(t)}
	r.reviveThreads()
	r.redo(p.fresh)
}

// redo sets properties, and all fields that depend on the process.
func (r *resumption) redo(properties []options.Property) {
	for _, property := range properties {
		r.setProperty(property)
	}
	for _, row := range &redoneFields {
		if row.redo == nil {
			continue
		}
		if c := r.loaded(row.class); c != nil && c.IsInitialized() {
			row.redo(r, c, thread.FieldOf(c, row.field))
		}
	}
}

func (r *resumption) loaded(name string) *layout.Class {
	return r.classes.FindLoaded(r.classes.BootLoader(), name)
}

// A staticField names a static reference field of a class that is initialised.
type staticField struct{ class, name string }

func (r *resumption) get(f staticField) *layout.Object {
	return thread.StaticRef(r.loaded(f.class), f.name)
}

const maxDirectMemory = "sun.nio.MaxDirectMemorySize"

func (r *resumption) setProperty(p options.Property) {
	t := r.thread
	key := t.Handle(t.NewString(p.Key))
	value := t.Handle(t.NewString(p.Value))
	putInMap.Call(t, thread.Ref(r.get(savedProperties)), key.Value(), value.Value())
	if p.Key != maxDirectMemory { // the JDK keeps that to itself
		putInProperties.Call(t, thread.Ref(r.get(staticField{"java/lang/System", "props"})), key.Value(), value.Value())
	}
}

func (r *resumption) property(key string) thread.Value {
	return getProperty.Call(r.thread, thread.Ref(r.thread.NewString(key)))
}

func (r *resumption) setStatic(c *layout.Class, f *layout.Field, value thread.Value) {
	layout.RefOffset(f.Offset).Set(c.MirrorObject(), value.Object(r.thread))
}

func fromProperty(key string) func(*resumption, *layout.Class, *layout.Field) {
	return func(r *resumption, c *layout.Class, f *layout.Field) { r.setStatic(c, f, r.property(key)) }
}

var (
	parsePath = thread.Method{Class: "jdk/internal/loader/ClassLoaderHelper", Name: "parsePath", Descriptor: "(Ljava/lang/String;)[Ljava/lang/String;"}
	newPaths  = thread.Method{Class: "sun/nio/fs/UnixFileSystem", Name: "<init>", Descriptor: "(Lsun/nio/fs/UnixFileSystemProvider;Ljava/lang/String;)V"}
	pathsRoot = thread.RefField{Class: newPaths.Class, Name: "rootDirectory"}
	paths     = thread.RefField{Class: "sun/nio/fs/UnixFileSystemProvider", Name: "theFileSystem"}
	newPath   = thread.Method{Class: "jdk/internal/loader/URLClassPath", Name: "<init>", Descriptor: "(Ljava/lang/String;Z)V"}
	maxMemory = thread.Method{Class: "java/lang/Runtime", Name: "maxMemory", Descriptor: "()J"}
	seed      = thread.Field[int64]{Class: "java/util/concurrent/atomic/AtomicLong", Name: "value"}
	signals   = thread.Method{Class: "java/lang/Terminator", Name: "setup", Descriptor: "()V"}
)

func redoLibraryPaths(r *resumption, c *layout.Class, f *layout.Field) {
	r.setStatic(c, f, parsePath.Call(r.thread, r.property("java.library.path")))
}

var workingFolder = staticField{staticProperties, "USER_DIR"}

func redoFiles(r *resumption, _ *layout.Class, f *layout.Field) {
	layout.RefOffset(f.Offset).Set(r.get(staticField{"java/io/File", r.plan.library.FileSystemField}), r.get(workingFolder))
}

// redoPaths runs the constructor of the default java.nio file system again, and keeps its root.
func redoPaths(r *resumption, _ *layout.Class, _ *layout.Field) {
	t, provider := r.thread, r.get(staticField{"sun/nio/fs/DefaultFileSystemProvider", "INSTANCE"})
	system := t.Handle(paths.Get(t, provider))
	root := t.Handle(pathsRoot.Get(t, system.Get()))
	newPaths.Call(t, system.Value(), thread.Ref(provider), thread.Ref(r.get(workingFolder)))
	pathsRoot.Set(t, system.Get(), root.Get())
}

var applicationLoader = staticField{"jdk/internal/loader/ClassLoaders", "APP_LOADER"}

func redoClassPath(r *resumption, _ *layout.Class, f *layout.Field) {
	path := newPath.New(r.thread, r.property("java.class.path"), thread.Bool(false))
	layout.RefOffset(f.Offset).Set(r.get(applicationLoader), path)
}

func redoDirectMemory(r *resumption, c *layout.Class, f *layout.Field) {
	limit := int64(-1)
	if text, set := r.plan.options.Property(maxDirectMemory); set {
		_, _ = fmt.Sscan(text, &limit) // the option has been checked
	}
	if limit < 0 {
		limit = maxMemory.Call(r.thread, thread.Ref(r.get(staticField{"java/lang/Runtime", "currentRuntime"}))).Long()
	}
	layout.Offset[int64](f.Offset).Set(c.MirrorObject(), limit)
}

var (
	imageReader   = thread.Method{Class: "jdk/internal/jimage/ImageReaderFactory", Name: "getImageReader", Descriptor: "()Ljdk/internal/jimage/ImageReader;"}
	sharedReader  = thread.RefField{Class: "jdk/internal/jimage/ImageReader", Name: "reader"}
	bufferAddress = thread.Field[int64]{Class: "java/nio/Buffer", Name: "address"}
)

// redoModulesFile points the JDK's buffers over lib/modules, the whole file's first, at this process's mapping of it.
func redoModulesFile(r *resumption, _ *layout.Class, _ *layout.Field) {
	t, basic := r.thread, r.loaded("jdk/internal/jimage/BasicImageReader")
	reader := sharedReader.Get(t, imageReader.Call(t).Object(t))
	var shift int64
	for i, name := range [...]string{"memoryMap", "redirect", "offsets", "locations", "strings"} {
		buffer := layout.RefOffset(thread.FieldOf(basic, name).Offset).Get(reader)
		if i == 0 {
			shift = int64(libc.AddressOf(r.classes.Path().Image.Bytes())) - bufferAddress.Get(t, buffer)
		}
		bufferAddress.Set(t, buffer, bufferAddress.Get(t, buffer)+shift)
	}
}

func clearFlag(_ *resumption, c *layout.Class, f *layout.Field) {
	layout.Offset[bool](f.Offset).Set(c.MirrorObject(), false)
}

// redoSalt changes the order in which Set.of and Map.of iterate. Where their elements lie does not depend on it.
func redoSalt(_ *resumption, c *layout.Class, f *layout.Field) {
	salt := int64(rand.Uint32()) //nolint:gosec // the JDK takes it from the clock
	layout.Offset[int64](f.Offset).Set(c.MirrorObject(), salt)
	thread.SetStatic(c, "REVERSE", salt&1 == 0)
}

func redoSeeder(r *resumption, c *layout.Class, f *layout.Field) {
	seed.Set(r.thread, layout.RefOffset(f.Offset).Get(c.MirrorObject()), rand.Int64()) //nolint:gosec // likewise
}

func redoSignals(r *resumption, c *layout.Class, f *layout.Field) {
	r.setStatic(c, f, thread.Ref(nil))
	signals.Call(r.thread)
}

func redoThreadCounter(r *resumption, c *layout.Class, f *layout.Field) {
	layout.Offset[int64](f.Offset).Set(c.MirrorObject(), lang.NextThreadIDAddress(r.thread))
}

// reviveThreads gives the threads that were alive in the image new stacks. All but the main thread were waiting for the
// collector to find work for them, and start their run methods again when it has.
func (r *resumption) reviveThreads() {
	t := r.thread
	threads := t.VM.Memory.Object(t.VM.Globals.Roots[layout.RootImageThreads])
	t.BindCurrent(threads.At(0))
	for i := 1; i < threads.Len(); i++ {
		t.StartDormant(threads.At(i))
	}
}
