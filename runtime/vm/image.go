package vm

import (
	"runtime"

	"cortado/runtime/cache"
	"cortado/runtime/classpath"
	"cortado/runtime/heap"
	"cortado/runtime/image"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// A reservation is the memory that a VM starts with.
type reservation struct {
	memory  layout.Memory
	plan    *image.Plan // nil if no image fits the run
	mapped  bool        // the memory holds the plan's image
	objects heap.Image
}

// mapImage reserves memory that holds the boot image, if there is one for this run.
func mapImage(o *options.Options, jdk *classpath.JDK, config heap.Config) (r reservation, err error) {
	if r.plan, err = image.NewPlan(o, jdk, config.Machine.Processors); err == nil {
		r.memory, r.objects, err = r.plan.Map()
	}
	if r.mapped = err == nil; r.mapped {
		return r, nil
	}
	o.Logf(options.LogCache, "booting the JDK: %v", err)
	r.memory, err = layout.Reserve()
	return r, err
}

// start makes the VM ready for a program.
func (v *VM) start() (err error) {
	o := v.shared.Options
	warm := v.plan != nil && o.Bool(options.UseWarmCache) && o.Launch.Mode != options.LaunchNothing
	var name string
	var key cache.Key
	if warm {
		name, key = v.plan.WarmCache()
	}
	if v.mapped {
		if warm {
			v.classes.UseArchive(v.plan.Folder, "classes-"+name, key)
		}
		err = v.main.Run(func() { v.plan.Resume(v.main) })
	} else {
		err = v.boot()
	}
	if err == nil && warm {
		err = v.main.Run(func() { v.main.StopTheWorld(func() { v.compiler.UseWarmCache(v.plan.Folder, name, key) }) })
	}
	return err
}

// BuildImage boots the JDK and saves the boot image that runs with these options use.
func BuildImage(o *options.Options) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	calls, backEdges := o.Int(options.CompileThreshold), o.Int(options.BackEdgeThreshold)
	v, err := assemble(o, func(o *options.Options, jdk *classpath.JDK, config heap.Config) (r reservation, err error) {
		if r.plan, err = image.NewPlan(o, jdk, config.Machine.Processors); err == nil {
			r.memory, err = layout.Reserve()
		}
		return r, err
	})
	if err != nil {
		return err
	}
	v.compiler.SetThresholds(layout.Never, layout.Never) // what only the boot runs is not worth its room
	if err := v.boot(); err != nil {
		return err
	}
	t := v.main
	if thrown := t.Run(func() {
		image.Protect(t)
		v.compiler.SetThresholds(image.TrainingThreshold, backEdges)
		if err = v.plan.Warm(t); err == nil {
			t.StopTheWorld(func() { v.compiler.EndTraining(image.IsGeneralPurpose) })
			v.compiler.SetThresholds(calls, backEdges)
			err = v.plan.Save(t)
		}
	}); thrown != nil {
		return thrown
	}
	return err
}
