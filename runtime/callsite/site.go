package callsite

import (
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// Install has a VM's classes offer their call sites to this package, unless the options say otherwise.
func Install(vm *thread.VM, classes *class.System) {
	if !vm.Options.Bool(options.LinkCallSitesDirectly) {
		return
	}
	for _, property := range [...]string{ // these ask for something of the JDK's own lambda classes
		"jdk.internal.lambda.dumpProxyClasses", "jdk.invoke.LambdaMetafactory.dumpProxyClassFiles",
		"jdk.internal.lambda.disableEagerInitialization",
	} {
		if _, set := vm.Options.Property(property); set {
			return
		}
	}
	classes.Hooks.LinkCallSite = link
}

// A site is an invokedynamic entry that is being linked.
type site struct {
	*class.System
	thread           *thread.Thread
	from             *layout.Class
	pool             *layout.ConstantPool
	name, descriptor string
	arguments        classfile.Indexes // the bootstrap method's static ones
}

// declined is the value of the panic that leaves a site to the JDK.
type declined struct{}

// require leaves the site to the JDK unless a condition holds.
func require(condition bool) {
	if !condition {
		panic(declined{})
	}
}

// The bootstrap methods, by class, name and descriptor.
const (
	bootstrapStart    = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
	methodType        = "Ljava/lang/invoke/MethodType;"
	methodHandle      = "Ljava/lang/invoke/MethodHandle;"
	callSiteResult    = ")Ljava/lang/invoke/CallSite;"
	switchFactory     = "java/lang/runtime/SwitchBootstraps"
	lambdaFactory     = "java/lang/invoke/LambdaMetafactory"
	plainLambdaCall   = bootstrapStart + methodType + methodType + methodHandle + methodType + callSiteResult
	generalCall       = bootstrapStart + methodType + "[" + objectType + callSiteResult
	concatenationCall = bootstrapStart + methodType + stringType + "[" + objectType + callSiteResult
	recordMethodCall  = bootstrapStart + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" + stringType + "[" + methodHandle + ")" + objectType
)

func linkerFor(holder, name, descriptor string) func(*site) class.Linkage {
	switch [...]string{holder, name, descriptor} {
	case [...]string{lambdaFactory, "metafactory", plainLambdaCall}:
		return (*site).plainLambda
	case [...]string{lambdaFactory, "altMetafactory", generalCall}:
		return (*site).generalLambda
	case [...]string{"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", concatenationCall}:
		return (*site).concatenation
	case [...]string{"java/lang/runtime/ObjectMethods", "bootstrap", recordMethodCall}:
		return (*site).recordMethod
	case [...]string{switchFactory, "typeSwitch", generalCall}:
		return (*site).typeSwitch
	case [...]string{switchFactory, "enumSwitch", generalCall}:
		return (*site).enumSwitch
	}
	return nil
}

func link(t *thread.Thread, from *layout.Class, index uint16, bootstrap classfile.Bootstrap) class.Linkage {
	pool := &from.Pool
	linker := linkerFor(pool.Member(pool.Second(bootstrap.Method)))
	if linker == nil || classfile.HandleKind(pool.First(bootstrap.Method)) != classfile.InvokeStatic {
		return class.Linkage{}
	}
	name, descriptor := pool.NameAndType(index)
	s := site{class.Of(t), t, from, pool, name.String(), descriptor.String(), bootstrap.Arguments}
	defer func() {
		if cause := recover(); cause != nil && cause != (declined{}) {
			panic(cause)
		}
	}()
	return linker(&s)
}

// argument returns the entry of a static argument, which must have a tag.
func (s *site) argument(i int, tag classfile.Tag) uint16 {
	require(i < s.arguments.Len() && s.pool.Tag(s.arguments.At(i)) == tag)
	return s.arguments.At(i)
}

func (s *site) text(i int, tag classfile.Tag) string {
	return s.pool.Symbol(s.argument(i, tag)).String()
}

// resolve loads a type as a MethodType constant would, and throws what that would.
func (s *site) resolve(descriptor string) *layout.Class {
	return s.AccessibleType(s.thread, s.from, descriptor)
}

// requireHost declines a site in a class that other classes cannot name.
func (s *site) requireHost() { require(!s.from.Is(layout.ClassHidden)) }

// define makes a hidden class that has the same access as the site's own, and initialises it.
func (s *site) define(w *writer) *layout.Class {
	t, host := s.thread, s.from.Original()
	nest := s.NestHost(t, host)
	c := s.Define(t, class.Definition{
		Loader: host.Loader.Get(), Source: nest.JavaName(), Domain: t.Handle(s.DomainOf(host)),
		Hidden: true, Strong: true, Generated: true, Nest: nest,
	}, w.Bytes())
	s.Initialize(t, c)
	return c
}

// adapterOf returns the method that a writer began with adapter.
func adapterOf(c *layout.Class) *layout.Method { return &c.Methods.Slice()[c.Methods.Length-1] }
