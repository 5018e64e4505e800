package lang

import (
	"cortado/frontend/nullpointer"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

//cortado:native java/lang/NullPointerException.getExtendedNPEMessage()Ljava/lang/String;
func extendedNullMessage(t *thread.Thread, this *layout.Object) *layout.Object {
	at, known := t.ThrowPosition(this)
	if !known || at.Method.Bytecode.Length == 0 || !t.VM.Options.Bool(options.ShowCodeDetailsInExceptionMessages) {
		return nil
	}
	names := nullpointer.Names{
		Member: at.Method.Holder.Get().Pool.Member,
		Local:  func(slot, bci int) string { return class.Of(t).LocalName(at.Method, slot, bci) },
	}
	if message := nullpointer.Message(at.Method.Analysable(), names, at.BCI); message != "" {
		return t.NewString(message)
	}
	return nil
}
