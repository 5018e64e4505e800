package management

import (
	"slices"
	"strconv"

	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

const originClass = "com/sun/management/VMOption$Origin"

var (
	origins = thread.Class{Name: originClass}
	newFlag = thread.Method{
		Class: "com/sun/management/internal/Flag", Name: "<init>",
		Descriptor: "(Ljava/lang/String;Ljava/lang/Object;ZZL" + originClass + ";)V",
	}
	boxBoolean = thread.Method{Class: "java/lang/Boolean", Name: "valueOf", Descriptor: "(Ljava/lang/String;)Ljava/lang/Boolean;"}
	boxLong    = thread.Method{Class: "java/lang/Long", Name: "valueOf", Descriptor: "(Ljava/lang/String;)Ljava/lang/Long;"}
	boxDouble  = thread.Method{Class: "java/lang/Double", Name: "valueOf", Descriptor: "(Ljava/lang/String;)Ljava/lang/Double;"}
)

// isWritable reports whether the VM reads a flag each time that it needs it, so that a program may change it.
func isWritable(name string) bool {
	return name == "HeapDumpOnOutOfMemoryError" || name == "HeapDumpPath" || name == "ShowCodeDetailsInExceptionMessages"
}

// changedFlags is the names of the flags that the program has set. The monitor of Flag's class guards writes.
type changedFlags struct{ names []string }

// flags returns the VM's flags, with the sizes that it chose, and the facts about objects that libraries which
// estimate their own memory ask HotSpot for.
func flags(t *thread.Thread) []options.FlagValue {
	all := t.VM.Options.Flags()
	all[slices.IndexFunc(all, named("MaxHeapSize"))].Value = strconv.FormatUint(uint64(t.VM.Heap.Config().MaxSize), 10)
	return append(all,
		options.FlagValue{Name: "ObjectAlignmentInBytes", Type: "intx", Value: strconv.Itoa(1 << layout.RefShift)},
		options.FlagValue{Name: "UseCompressedClassPointers", Type: "bool", Value: "true"},
		options.FlagValue{Name: "UseCompressedOops", Type: "bool", Value: "true"})
}

func named(name string) func(options.FlagValue) bool {
	return func(f options.FlagValue) bool { return f.Name == name }
}

//cortado:native com/sun/management/internal/Flag.initialize()V
func initializeFlags(t *thread.Thread) { origins.Get(t) }

//cortado:native com/sun/management/internal/Flag.getInternalFlagCount()I
func flagCount(t *thread.Thread) int32 { return int32(len(flags(t))) }

//cortado:native com/sun/management/internal/Flag.getAllFlagNames()[Ljava/lang/String;
func flagNames(t *thread.Thread) *layout.Object {
	var names []string
	for _, f := range flags(t) {
		names = append(names, f.Name)
	}
	return t.NewStrings(names)
}

//cortado:native com/sun/management/internal/Flag.getFlags([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I
func describeFlags(t *thread.Thread, names, results thread.Handle, count int32) (found int32) {
	all := flags(t)
	for i := range int(count) {
		at := i
		if names.Get() != nil {
			at = slices.IndexFunc(all, named(thread.GoString(t.NonNull(names.Get().At(i)))))
		}
		if at >= 0 {
			flag := describeFlag(t, all[at])
			results.Get().SetAt(i, flag)
			found++
		}
	}
	return found
}

func describeFlag(t *thread.Thread, f options.FlagValue) *layout.Object {
	name, value := t.Handle(t.NewString(f.Name)), t.Handle(t.NewString(f.Value))
	switch f.Type {
	case "bool":
		value.Set(boxBoolean.Call(t, value.Value()).Object(t))
	case "intx", "size_t":
		value.Set(boxLong.Call(t, value.Value()).Object(t))
	case "double":
		value.Set(boxDouble.Call(t, value.Value()).Object(t))
	}
	source := "DEFAULT"
	if slices.Contains(thread.State[changedFlags](t.VM).names, f.Name) {
		source = "MANAGEMENT"
	} else if f.Given {
		source = "VM_CREATION"
	}
	origin := thread.StaticRef(origins.Get(t), source)
	return newFlag.New(t, name.Value(), value.Value(), thread.Bool(isWritable(f.Name)), thread.Bool(true), thread.Ref(origin))
}

func setFlag(t *thread.Thread, name, option string) {
	var err error
	t.StopTheWorld(func() {
		changed := thread.State[changedFlags](t.VM)
		if err = t.VM.Options.SetFlag(option); err == nil && !slices.Contains(changed.names, name) {
			changed.names = append(changed.names, name)
		}
	})
	if err != nil {
		t.Throw("java/lang/IllegalArgumentException", err.Error())
	}
}

//cortado:native com/sun/management/internal/Flag.setBooleanValue(Ljava/lang/String;Z)V
func setBooleanFlag(t *thread.Thread, name string, on bool) {
	if on {
		setFlag(t, name, "+"+name)
	} else {
		setFlag(t, name, "-"+name)
	}
}

//cortado:native com/sun/management/internal/Flag.setStringValue(Ljava/lang/String;Ljava/lang/String;)V
func setTextFlag(t *thread.Thread, name, value string) { setFlag(t, name, name+"="+value) }

//cortado:native com/sun/management/internal/Flag.setLongValue(Ljava/lang/String;J)V
func setIntegerFlag(t *thread.Thread, name string, value int64) {
	setTextFlag(t, name, strconv.FormatInt(value, 10))
}

//cortado:native com/sun/management/internal/Flag.setDoubleValue(Ljava/lang/String;D)V
func setFractionFlag(t *thread.Thread, name string, value float64) {
	setTextFlag(t, name, strconv.FormatFloat(value, 'f', -1, 64))
}
