package vm

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

var (
	printVersion = thread.Method{Class: "java/lang/VersionProps", Name: "print", Descriptor: "(Z)V"}
	showSettings = thread.Method{Class: launcherHelper, Name: "showSettings", Descriptor: "(ZLjava/lang/String;JJJ)V"}
	listModules  = thread.Method{Class: launcherHelper, Name: "listModules", Descriptor: "()V"}
)

// answer prints what the launcher's options ask about, and reports whether the program is still to be run.
func answer(t *thread.Thread, queries []options.Query) (proceed bool) {
	o, proceed := t.VM.Options, true
	for _, q := range queries {
		switch q.Kind {
		case options.ShowVersion:
			printVersion.Call(t, thread.Bool(!q.ToStdout))
		case options.ShowSettings:
			showSettings.Call(t, thread.Bool(!q.ToStdout), thread.Ref(t.NewString(q.Argument)),
				thread.Value(o.Int(options.InitialHeapSize)), thread.Value(o.MaxHeapSize()), thread.Value(o.StackSize()))
		case options.ListModules:
			listModules.Call(t)
			proceed = false
		case options.DescribeModule:
			describe := t.InitializedClass(launcherHelper).MethodNamed("describeModule")
			if found := t.Call(describe, thread.Ref(t.NewString(q.Argument))); describe.Result == bytecode.Boolean && !found.Bool() {
				t.Halt(1)
			}
			proceed = false
		}
	}
	return proceed
}
