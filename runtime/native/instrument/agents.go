// Package instrument starts -javaagent agents, and holds the natives of java.lang.instrument.
package instrument

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

const implementation = "sun/instrument/InstrumentationImpl"

var (
	instrumentation = thread.Class{Name: implementation}
	callPremain     = thread.Method{Class: implementation, Name: "loadClassAndCallPremain", Descriptor: "(Ljava/lang/String;Ljava/lang/String;)V"}
	callAgentmain   = thread.Method{Class: implementation, Name: "loadClassAndCallAgentmain", Descriptor: "(Ljava/lang/String;Ljava/lang/String;)V"}

	openJar        = thread.Method{Class: "java/util/jar/JarFile", Name: "<init>", Descriptor: "(Ljava/lang/String;Z)V"}
	closeJar       = thread.Method{Class: "java/util/zip/ZipFile", Name: "close", Descriptor: "()V"}
	getManifest    = thread.Method{Class: "java/util/jar/JarFile", Name: "getManifest", Descriptor: "()Ljava/util/jar/Manifest;"}
	mainAttributes = thread.Method{Class: "java/util/jar/Manifest", Name: "getMainAttributes", Descriptor: "()Ljava/util/jar/Attributes;"}
	attributeValue = thread.Method{Class: "java/util/jar/Attributes", Name: "getValue", Descriptor: "(Ljava/lang/String;)Ljava/lang/String;"}
	systemLoader   = thread.Method{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}
)

// An agentID is an agent's index, by which its Instrumentation names it.
type agentID int64

// An agent is one Instrumentation.
type agent struct {
	instance       thread.Handle
	jar            string
	mayRetransform bool
	// hasTransformers is for those that cannot retransform, then for those that can.
	hasTransformers [2]atomic.Bool
	busy            sync.Map // the threads that are in its transformers, which do not see the classes that they load
}

// agents is a VM's agents.
type agents struct {
	mu   sync.Mutex
	list []*agent
	// bases holds the file that retransformation starts from, where that is not the one that the class was made from.
	bases map[className][]byte
}

type className struct {
	loader *layout.Loader
	name   string
}

func agentsOf(t *thread.Thread) []*agent {
	all := thread.State[agents](t.VM)
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.list
}

// A manifest is the main attributes of an agent's jar, or null.
type manifest struct{ attributes thread.Handle }

func readManifest(t *thread.Thread, path string) manifest {
	jar := t.Handle(openJar.New(t, thread.Ref(posix.Decode(t, path)), thread.Bool(false)))
	m := manifest{t.Handle(getManifest.Call(t, jar.Value()).Object(t))}
	if closeJar.Call(t, jar.Value()); m.attributes.Get() != nil {
		m.attributes.Set(mainAttributes.Call(t, m.attributes.Value()).Object(t))
	}
	return m
}

func (m manifest) get(t *thread.Thread, name string) string {
	if m.attributes.Get() == nil {
		return ""
	}
	key := t.NewString(name)
	return strings.TrimSpace(thread.GoString(attributeValue.Call(t, m.attributes.Value(), thread.Ref(key)).Object(t)))
}

func (m manifest) allows(t *thread.Thread, name string) bool {
	return strings.EqualFold(m.get(t, name), "true")
}

// Start runs the premain method of each agent. All their jars are on the class path before the first runs.
func Start(t *thread.Thread, list []options.Agent) {
	manifests := make([]manifest, len(list))
	for i, a := range list {
		manifests[i] = readManifest(t, a.Jar)
		appendToSearch(t, 0, posix.Decode(t, a.Jar), false)
	}
	for i, a := range list {
		var arguments thread.Handle
		if a.HasArguments {
			arguments = t.Handle(posix.Decode(t, a.Arguments))
		}
		run(t, a.Jar, manifests[i], "Premain-Class", &callPremain, arguments)
	}
}

//cortado:native sun/instrument/InstrumentationImpl.loadAgent0(Ljava/lang/String;)V
func startLauncherAgent(t *thread.Thread, jar *layout.Object) {
	path := posix.Encode(t, jar)
	run(t, path, readManifest(t, path), "Launcher-Agent-Class", &callAgentmain, t.Handle(t.NewString("")))
}

func run(t *thread.Thread, jar string, m manifest, attribute string, entry *thread.Method, arguments thread.Handle) {
	main := m.get(t, attribute)
	if main == "" {
		t.Throwf("java/lang/IllegalArgumentException", "the manifest of the agent %s has no %s", jar, attribute)
	}
	for path := range strings.FieldsSeq(m.get(t, "Boot-Class-Path")) {
		if path = unescape(path); !filepath.IsAbs(path) {
			resolved, _ := filepath.EvalSymlinks(jar) // it has just been read
			path = filepath.Join(filepath.Dir(resolved), path)
		}
		class.Of(t).Path().Appended.Append(path)
	}
	a := newAgent(t, jar, m.allows(t, "Can-Redefine-Classes"), m.allows(t, "Can-Retransform-Classes"))
	name := t.NewString(main)
	entry.Call(t, a.instance.Value(), thread.Ref(name), arguments.Value())
}

// unescape replaces the %XX in the path of a URL.
func unescape(path string) string {
	parts := strings.Split(path, "%")
	for i, part := range parts[1:] {
		parts[i+1] = "%" + part
		if b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8); err == nil && len(part) >= 2 {
			parts[i+1] = string([]byte{byte(b)}) + part[2:]
		}
	}
	return strings.Join(parts, "")
}

func newAgent(t *thread.Thread, jar string, mayRedefine, mayRetransform bool) *agent {
	c, all := instrumentation.Get(t), thread.State[agents](t.VM)
	a := &agent{instance: t.VM.NewGlobal(t.NewInstance(c)), jar: jar, mayRetransform: mayRetransform}
	callTransform.Get(t) // before there is anything to transform
	all.mu.Lock()
	id := len(all.list)
	all.list = append(slices.Clip(all.list), a)
	all.mu.Unlock()
	class.Of(t).Hooks.Transform = transformNew

	// The remaining parameters, which differ by release, are features that are absent: native prefixes and a warning.
	constructor := c.MethodNamed("<init>")
	arguments := make([]thread.Value, constructor.ArgumentSlots-1)
	copy(arguments, []thread.Value{a.instance.Value(), thread.Long(int64(id)), thread.Bool(mayRedefine)})
	t.Call(constructor, arguments...)
	return a
}

//cortado:native sun/instrument/InstrumentationImpl.initNative()V
func nothingToPrepare() {}

//cortado:native sun/instrument/InstrumentationImpl.jarFile(J)Ljava/lang/String;
func jarOf(t *thread.Thread, id agentID) *layout.Object { return posix.Decode(t, agentsOf(t)[id].jar) }

//cortado:native sun/instrument/InstrumentationImpl.appendToClassLoaderSearch0(JLjava/lang/String;Z)V
func appendToSearch(t *thread.Thread, _ agentID, jar *layout.Object, boot bool) {
	if boot {
		class.Of(t).Path().Appended.Append(posix.Encode(t, jar))
		return
	}
	path := t.Handle(jar)
	loader := systemLoader.Call(t).Object(t)
	add := class.Of(t).LookupMethod(loader.Class(), "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
	if add == nil {
		t.Throw("java/lang/UnsupportedOperationException", "the system class loader has no appendToClassPathForInstrumentation method")
	}
	t.Call(add, thread.Ref(loader), path.Value())
}

//cortado:native sun/instrument/InstrumentationImpl.getObjectSize0(JLjava/lang/Object;)J
func objectSize(t *thread.Thread, _ agentID, o *layout.Object) int64 {
	return int64(t.NonNull(o).Size())
}

//cortado:native sun/instrument/InstrumentationImpl.getAllLoadedClasses0(J)[Ljava/lang/Class;
func allClasses(t *thread.Thread) *layout.Object {
	return classesWhere(t, func(*layout.Class) bool { return true })
}

//cortado:native sun/instrument/InstrumentationImpl.getInitiatedClasses0(JLjava/lang/ClassLoader;)[Ljava/lang/Class;
func initiatedClasses(t *thread.Thread, _ agentID, loader *layout.Object) *layout.Object {
	classes := class.Of(t)
	l := classes.LoaderOf(t, loader)
	return classesWhere(t, func(c *layout.Class) bool {
		return classes.Initiated(l, c.Innermost().Name.Get().String()) == c.Innermost()
	})
}

func classesWhere(t *thread.Thread, wanted func(*layout.Class) bool) *layout.Object {
	list := slices.DeleteFunc(class.Of(t).All(), func(c *layout.Class) bool { return c.Is(layout.ClassPrimitive) || !wanted(c) })
	for _, c := range list {
		t.Handle(c.MirrorObject()) // so that none is unloaded while the array is made
	}
	return class.Of(t).Mirrors(t, list)
}
