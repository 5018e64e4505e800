package zip

import (
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

var (
	inflateInit       = libc.Function{Library: zlib, Name: "inflateInit2_"}
	inflateStep       = libc.Function{Library: zlib, Name: "inflate"}
	inflateDictionary = libc.Function{Library: zlib, Name: "inflateSetDictionary"}
	inflateReset      = libc.Function{Library: zlib, Name: "inflateReset"}
	inflateEnd        = libc.Function{Library: zlib, Name: "inflateEnd"}

	inputConsumed  = thread.Field[int32]{Class: "java/util/zip/Inflater", Name: "inputConsumed"}
	outputConsumed = thread.Field[int32]{Class: "java/util/zip/Inflater", Name: "outputConsumed"}
)

//cortado:native java/util/zip/Inflater.initIDs()V
func nothingToPrepare() {}

//cortado:native java/util/zip/Inflater.init(Z)J
func newInflater(t *thread.Thread, raw bool) libc.Address {
	return newStream(t, &inflateInit, window(raw))
}

//cortado:native java/util/zip/Inflater.setDictionary(J[BII)V
func setInflaterDictionary(t *thread.Thread, s libc.Address, array *layout.Object, offset, length int) {
	must(t, &inflateDictionary, s, region(array, offset, length))
}

//cortado:native java/util/zip/Inflater.setDictionaryBuffer(JJI)V
func setInflaterDictionaryBuffer(t *thread.Thread, s, data libc.Address, length int) {
	must(t, &inflateDictionary, s, data.Bytes(length))
}

//cortado:native java/util/zip/Inflater.reset(J)V
func resetInflater(t *thread.Thread, s libc.Address) { must(t, &inflateReset, s, nil) }

//cortado:native java/util/zip/Inflater.end(J)V
func endInflater(t *thread.Thread, s libc.Address) {
	must(t, &inflateEnd, s, nil)
	libc.Free(s)
}

func inflate(t *thread.Thread, this *layout.Object, s libc.Address, input, output []byte) int64 {
	result, read, written := step(s, input, output, func() uintptr { return inflateStep.Call(uintptr(s), syncFlush) })
	switch result {
	case statusOK, statusStreamEnd, statusNeedDictionary, statusBufferError:
	case statusDataError:
		inputConsumed.Set(t, this, int32(read))
		outputConsumed.Set(t, this, int32(written))
		t.Throw("java/util/zip/DataFormatException", libc.Pointer[stream](s).message.String())
	default:
		fail(t, result, libc.Pointer[stream](s).message.String())
	}
	return pack(read, written, result == statusStreamEnd, result == statusNeedDictionary)
}

//cortado:native java/util/zip/Inflater.inflateBytesBytes(J[BII[BII)J
func inflateBytesBytes(t *thread.Thread, this *layout.Object, s libc.Address, in *layout.Object, inAt, inLength int, out *layout.Object, outAt, outLength int) int64 {
	return inflate(t, this, s, region(in, inAt, inLength), region(out, outAt, outLength))
}

//cortado:native java/util/zip/Inflater.inflateBytesBuffer(J[BIIJI)J
func inflateBytesBuffer(t *thread.Thread, this *layout.Object, s libc.Address, in *layout.Object, inAt, inLength int, out libc.Address, outLength int) int64 {
	return inflate(t, this, s, region(in, inAt, inLength), out.Bytes(outLength))
}

//cortado:native java/util/zip/Inflater.inflateBufferBytes(JJI[BII)J
func inflateBufferBytes(t *thread.Thread, this *layout.Object, s, in libc.Address, inLength int, out *layout.Object, outAt, outLength int) int64 {
	return inflate(t, this, s, in.Bytes(inLength), region(out, outAt, outLength))
}

//cortado:native java/util/zip/Inflater.inflateBufferBuffer(JJIJI)J
func inflateBufferBuffer(t *thread.Thread, this *layout.Object, s, in libc.Address, inLength int, out libc.Address, outLength int) int64 {
	return inflate(t, this, s, in.Bytes(inLength), out.Bytes(outLength))
}
