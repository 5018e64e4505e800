package vm

import (
	"runtime"
	"sync"
	"sync/atomic"

	"cortado/runtime/callsite"
	"cortado/runtime/class"
	"cortado/runtime/classpath"
	"cortado/runtime/heap"
	"cortado/runtime/interp"
	"cortado/runtime/jit"
	"cortado/runtime/native"
	"cortado/runtime/native/strictmath"
	"cortado/runtime/options"
	"cortado/runtime/profile"
	"cortado/runtime/release"
	"cortado/runtime/thread"
)

// A VM is a booted Java virtual machine. The goroutine that made it is its main thread, and is locked to its OS thread
// until Close.
type VM struct {
	reservation
	shared   *thread.VM
	classes  *class.System
	compiler *jit.JIT // nil under -Xint
	main     *thread.Thread

	provided sync.Map // from *layout.Method to the reflect.Value of a function
	guestsMu sync.Mutex
	guests   []*thread.Thread // idle threads for calls from Go
	closed   atomic.Bool
}

// New boots a VM.
func New(o *options.Options) (*VM, error) {
	runtime.LockOSThread()
	v, err := assemble(o, mapImage)
	if err != nil {
		return nil, err
	}
	if err := v.startProfiler(); err != nil {
		return nil, err
	}
	if err := v.start(); err != nil {
		return nil, err
	}
	return v, nil
}

// assemble makes a VM in which no Java code has run yet, on the memory that reserve gives.
func assemble(o *options.Options, reserve func(*options.Options, *classpath.JDK, heap.Config) (reservation, error)) (*VM, error) {
	jdk, err := classpath.FindJDK(o.JDK)
	if err != nil {
		return nil, err
	}
	source, err := openBoot(jdk, o)
	if err != nil {
		return nil, err
	}
	defineProperties(o, jdk)
	v, config := &VM{}, heap.ConfigFrom(o)
	if v.reservation, err = reserve(o, jdk, config); err != nil {
		return nil, err
	}
	objects, err := heap.New(v.memory, config)
	if err != nil {
		return nil, err
	}
	if v.shared, err = thread.NewVM(v.memory, objects, o); err != nil {
		return nil, err
	}
	v.shared.Release = release.Of(source.JDK.Release)
	if v.mapped {
		objects.Adopt(v.objects)
	} else {
		interp.Generate(v.memory, o)
	}
	v.classes = class.New(v.shared, source)
	callsite.Install(v.shared, v.classes)
	interpreter := interp.New(v.shared, v.classes)
	if o.Mode != options.Interpreted {
		if v.compiler, err = jit.New(v.shared, v.classes, interpreter); err != nil {
			return nil, err
		}
	}
	v.shared.OnOutOfMemory = onOutOfMemory(o)
	v.shared.Evaluate = strictmath.Evaluate
	native.Install(v.shared)
	v.acceptProvided()
	v.main, err = v.shared.NewThread(0)
	return v, err
}

func openBoot(jdk *classpath.JDK, o *options.Options) (*classpath.Boot, error) {
	source, err := classpath.OpenBoot(jdk)
	if err != nil {
		return nil, err
	}
	for _, entry := range o.BootAppend {
		source.Appended.Append(entry)
	}
	for _, patch := range o.PatchModules {
		for _, entry := range patch.Path {
			source.Patch(patch.Module, entry)
		}
	}
	return source, nil
}

func (v *VM) startProfiler() error {
	path := v.shared.Options.Text(options.Profile)
	if path == "" {
		return nil
	}
	profiler, err := profile.Start(v.shared, path)
	if err == nil && v.compiler != nil {
		v.compiler.ReportTo(profiler)
	}
	return err
}
