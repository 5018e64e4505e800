package classes

import (
	"slices"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native jdk/internal/reflect/Reflection.getCallerClass()Ljava/lang/Class;
func getCallerClass(t *thread.Thread) *layout.Class {
	depth := 0
	for f := range t.Frames {
		if depth > 1 && !f.Method.IsReflectionFrame() {
			return f.Method.Holder.Get()
		}
		if depth == 1 && !f.Method.Is(layout.MethodCallerSensitive) {
			t.Throw("java/lang/InternalError", "CallerSensitive annotation expected at frame 1")
		}
		depth++
	}
	return nil
}

const contextClass = "java/security/AccessControlContext"

var (
	contextType       = thread.Class{Name: contextClass}
	domainArray       = thread.Class{Name: "[Ljava/security/ProtectionDomain;"}
	contextDomains    = thread.RefField{Class: contextClass, Name: "context"}
	contextPrivileged = thread.RefField{Class: contextClass, Name: "privilegedContext"}
	isPrivileged      = thread.Field[bool]{Class: contextClass, Name: "isPrivileged"}
	isAuthorized      = thread.Field[bool]{Class: contextClass, Name: "isAuthorized"}
	inheritedContext  = thread.RefField{Class: "java/lang/Thread", Name: "inheritedAccessControlContext"}
)

//cortado:native java/security/AccessController.getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;
func domainOfCaller(t *thread.Thread, caller *layout.Class) *layout.Object {
	return getProtectionDomain(t, nonNull(t, caller))
}

// The frame that holds the context is always interpreted, so its locals are there to be read.
//
//cortado:native java/security/AccessController.ensureMaterializedForStackWalk(Ljava/lang/Object;)V
func ensureMaterialized() {}

//cortado:native java/security/AccessController.getInheritedAccessControlContext()Ljava/security/AccessControlContext;
func getInheritedContext(t *thread.Thread) *layout.Object { return inheritedContext.Get(t, t.Object()) }

// The locals of AccessController.executePrivileged.
const (
	contextLocal = 1
	callerLocal  = 2
)

//cortado:native java/security/AccessController.getStackAccessControlContext()Ljava/security/AccessControlContext;
func getStackContext(t *thread.Thread) *layout.Object {
	s := class.Of(t)
	var owners []*layout.Class // one for each domain on the stack
	var given thread.Handle
	privileged := false
	for f := range t.Frames {
		c := f.Method.Holder.Get()
		if privileged = f.Method.Is(layout.MethodPrivileged); privileged {
			given = t.Handle(thread.Value(*f.Activation.Slot(contextLocal)).Object(t))
			if caller := thread.Value(*f.Activation.Slot(callerLocal)).Object(t); caller != nil {
				c = caller.Mirrored()
			}
		}
		if domain := s.DomainOf(c); domain != nil && !slices.ContainsFunc(owners, func(o *layout.Class) bool { return s.DomainOf(o) == domain }) {
			owners = append(owners, c)
		}
		if privileged {
			break
		}
	}
	if len(owners) == 0 && privileged && given.Get() == nil {
		return nil
	}
	var domains thread.Handle
	if len(owners) > 0 {
		domains = t.Handle(t.NewFilledArray(domainArray.Get(t), len(owners), func(i int) *layout.Object { return s.DomainOf(owners[i]) }))
	}
	context := t.NewInstance(contextType.Get(t))
	contextDomains.Set(t, context, domains.Get())
	contextPrivileged.Set(t, context, given.Get())
	isPrivileged.Set(t, context, privileged)
	isAuthorized.Set(t, context, true)
	return context
}
