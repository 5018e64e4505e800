package class

import (
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// siteFailure is added to the index of a call site to make the Key of its Failure. That of a pool entry is its index.
const siteFailure = 1 << 16

// remembering runs a resolution. If that fails with a LinkageError, it fails in the same way ever after (JVMS 5.4.3).
func (s *System) remembering(t *thread.Thread, from *layout.Class, key uint32, resolve func()) {
	for f := from.Failures.Get(); f != nil; f = f.Next.Get() {
		if f.Key == key {
			needThread(t)
			throwAgain(t, f)
		}
	}
	if t == nil {
		resolve()
		return
	}
	exception := t.Try(resolve)
	if exception == nil {
		return
	}
	if IsInstanceOf(exception, linkageError) {
		s.remember(t, from, key, exception)
	}
	t.ThrowObject(exception)
}

func (s *System) remember(t *thread.Thread, from *layout.Class, key uint32, exception *layout.Object) {
	arena := from.MutableArena.Get()
	describe := func(exception *layout.Object, class *layout.Link[layout.Class], message *layout.Link[layout.Symbol]) {
		c := exception.Class()
		for !c.IsPermanent() {
			c = c.Super.Get()
		}
		class.Set(c)
		if text := t.Message(exception); text != nil {
			message.Set(privateSymbol(arena, thread.ModifiedUTF8(text)))
		}
	}
	f := layout.New[layout.Failure](arena)
	f.Key = key
	describe(exception, &f.Error, &f.Message)
	if cause := throwableCause.Get(t, exception); cause != nil && cause != exception {
		describe(cause, &f.Cause, &f.CauseMessage)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	f.Next.Set(from.Failures.Get())
	from.Failures.Set(f)
}

var newThrowable = thread.Method{Class: throwableClass, Name: constructorName, Descriptor: "(Ljava/lang/String;)V"}

// throwAgain makes a remembered error anew. It runs only Throwable's constructor, as a subclass may have none that suits.
func throwAgain(t *thread.Thread, f *layout.Failure) {
	remake := func(c *layout.Class, message *layout.Symbol) thread.Handle {
		exception, text := t.Handle(t.NewInstance(c)), t.Handle(nil)
		if message != nil {
			text.Set(t.NewString(message.String()))
		}
		newThrowable.Call(t, exception.Value(), text.Value())
		return exception
	}
	exception := remake(f.Error.Get(), f.Message.Get())
	if c := f.Cause.Get(); c != nil {
		cause := remake(c, f.CauseMessage.Get())
		throwableCause.Set(t, exception.Get(), cause.Get())
	}
	t.ThrowObject(exception.Get())
}
