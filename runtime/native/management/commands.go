package management

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cortado/runtime/heap"
	"cortado/runtime/heapdump"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native com/sun/management/internal/HotSpotDiagnostic.dumpHeap0(Ljava/lang/String;Z)V
func dumpHeap(t *thread.Thread, path string, onlyLive bool) {
	if onlyLive {
		t.Collect(heap.CauseExplicit)
	}
	if err := heapdump.Write(t, path); err != nil {
		t.Throw("java/io/IOException", err.Error())
	}
}

// A command is an operation of DiagnosticCommandMBean.
type command struct {
	name, description string
	run               func(t *thread.Thread) string
}

var commands = [...]command{
	{"GC.class_histogram", "Count the reachable objects of each class.", classHistogram},
	{"GC.heap_info", "Print the usage of each memory pool.", heapInfo},
	{"GC.run", "Collect garbage.", func(t *thread.Thread) string { t.Collect(heap.CauseExplicit); return "" }},
	{"Thread.print", "Print every thread's stack.", (*thread.Thread).DumpThreads},
	{"VM.flags", "Print the flags that were given.", givenFlags},
	{"VM.uptime", "Print how long the VM has run.", func(t *thread.Thread) string {
		return fmt.Sprintf("%.3f s\n", time.Since(started(t)).Seconds())
	}},
}

func classHistogram(t *thread.Thread) string {
	type row struct {
		name         string
		count, bytes uintptr
	}
	rows, total := map[*layout.Class]*row{}, row{}
	t.Collect(heap.CauseExplicit)
	t.StopTheWorld(func() {
		t.VM.Heap.Walk(func(o *layout.Object) {
			r := rows[o.Class()]
			if r == nil {
				r = &row{name: o.Class().JavaName()}
				rows[o.Class()] = r
			}
			r.count, r.bytes = r.count+1, r.bytes+o.Size()
		})
	})
	var text strings.Builder
	text.WriteString(" num     #instances         #bytes  class name\n" + strings.Repeat("-", 46) + "\n")
	for i, r := range slices.SortedFunc(maps.Values(rows), func(a, b *row) int { return cmp.Compare(b.bytes, a.bytes) }) {
		fmt.Fprintf(&text, "%4d: %13d %14d  %s\n", i+1, r.count, r.bytes, r.name)
		total.count, total.bytes = total.count+r.count, total.bytes+r.bytes
	}
	fmt.Fprintf(&text, "Total %13d %14d\n", total.count, total.bytes)
	return text.String()
}

func heapInfo(t *thread.Thread) string {
	var text strings.Builder
	for p, u := range presentUsages(t.VM) {
		fmt.Fprintf(&text, " %-15s used %dK, committed %dK\n", poolNames[p], u.Used>>10, u.Committed>>10)
	}
	return text.String()
}

func givenFlags(t *thread.Thread) string {
	var given []string
	for _, f := range flags(t) {
		switch {
		case !f.Given:
		case f.Type != "bool":
			given = append(given, "-XX:"+f.Name+"="+f.Value)
		case f.Value == "true":
			given = append(given, "-XX:+"+f.Name)
		default:
			given = append(given, "-XX:-"+f.Name)
		}
	}
	return strings.Join(given, " ") + "\n"
}

func findCommand(t *thread.Thread, name string) command {
	i := slices.IndexFunc(commands[:], func(c command) bool { return c.name == name })
	if i < 0 {
		t.Throw("java/lang/IllegalArgumentException", "Unknown diagnostic command")
	}
	return commands[i]
}

const (
	commandInfoClass = "com/sun/management/internal/DiagnosticCommandInfo"
	stringType       = "Ljava/lang/String;"
)

var (
	commandInfoArray = thread.Class{Name: "[L" + commandInfoClass + ";"}
	newCommandInfo   = thread.Method{
		Class: commandInfoClass, Name: "<init>", Descriptor: "(" + stringType + stringType + stringType + stringType + stringType + stringType + "ZLjava/util/List;)V",
	}
	emptyList = thread.Method{Class: "java/util/Collections", Name: "emptyList", Descriptor: "()Ljava/util/List;"}
)

//cortado:native com/sun/management/internal/DiagnosticCommandImpl.getDiagnosticCommands()[Ljava/lang/String;
func commandNames(t *thread.Thread) *layout.Object {
	var names []string
	for _, c := range commands {
		names = append(names, c.name)
	}
	return t.NewStrings(names)
}

// newUnguardedInfo is the constructor in a release that has no security manager, and so names no permission.
var newUnguardedInfo = thread.Method{Class: commandInfoClass, Name: "<init>", Descriptor: "(" + stringType + stringType + stringType + "ZLjava/util/List;)V"}

//cortado:native com/sun/management/internal/DiagnosticCommandImpl.getDiagnosticCommandInfo([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;
func describeCommands(t *thread.Thread, names thread.Handle) *layout.Object {
	held := func(s string) thread.Handle { return t.Handle(t.NewString(s)) }
	impact, permission, target := held("Depends on the heap's size and the number of threads"), held("java.lang.management.ManagementPermission"), held("monitor")
	arguments := t.Handle(emptyList.Call(t).Object(t))
	return t.NewFilledArray(commandInfoArray.Get(t), names.Get().Len(), func(i int) *layout.Object {
		description := held(findCommand(t, thread.GoString(t.NonNull(names.Get().At(i)))).description)
		if !t.VM.Release.SecurityManager {
			return newUnguardedInfo.New(t, thread.Ref(names.Get().At(i)), description.Value(), impact.Value(), thread.Bool(true), arguments.Value())
		}
		return newCommandInfo.New(t, thread.Ref(names.Get().At(i)), description.Value(), impact.Value(), permission.Value(),
			target.Value(), 0, thread.Bool(true), arguments.Value())
	})
}

//cortado:native com/sun/management/internal/DiagnosticCommandImpl.executeDiagnosticCommand(Ljava/lang/String;)Ljava/lang/String;
func runCommand(t *thread.Thread, line string) string {
	name, argument, _ := strings.Cut(line, " ")
	if name == "help" { // the bean asks this of every command, and offers none if it fails
		return argument + "\n" + findCommand(t, argument).description + "\n"
	}
	return findCommand(t, name).run(t)
}

// The set of commands never changes, so there is nothing to notify of.
//
//cortado:native com/sun/management/internal/DiagnosticCommandImpl.setNotificationEnabled(Z)V
func listenToCommands() {}
