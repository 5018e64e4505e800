package zip

import (
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

var (
	deflateInit       = libc.Function{Library: zlib, Name: "deflateInit2_"}
	deflateStep       = libc.Function{Library: zlib, Name: "deflate"}
	deflateParams     = libc.Function{Library: zlib, Name: "deflateParams"}
	deflateDictionary = libc.Function{Library: zlib, Name: "deflateSetDictionary"}
	deflateReset      = libc.Function{Library: zlib, Name: "deflateReset"}
	deflateEnd        = libc.Function{Library: zlib, Name: "deflateEnd"}
)

const (
	methodDeflated = 8
	memoryLevel    = 8
)

//cortado:native java/util/zip/Deflater.init(IIZ)J
func newDeflater(t *thread.Thread, level, strategy int, raw bool) libc.Address {
	return newStream(t, &deflateInit, uintptr(level), methodDeflated, window(raw), memoryLevel, uintptr(strategy))
}

//cortado:native java/util/zip/Deflater.setDictionary(J[BII)V
func setDeflaterDictionary(t *thread.Thread, s libc.Address, array *layout.Object, offset, length int) {
	must(t, &deflateDictionary, s, region(array, offset, length))
}

//cortado:native java/util/zip/Deflater.setDictionaryBuffer(JJI)V
func setDeflaterDictionaryBuffer(t *thread.Thread, s, data libc.Address, length int) {
	must(t, &deflateDictionary, s, data.Bytes(length))
}

//cortado:native java/util/zip/Deflater.reset(J)V
func resetDeflater(t *thread.Thread, s libc.Address) { must(t, &deflateReset, s, nil) }

//cortado:native java/util/zip/Deflater.end(J)V
func endDeflater(s libc.Address) {
	deflateEnd.Call(uintptr(s)) // its only complaint is that the stream was not finished
	libc.Free(s)
}

// settings is a change of level and strategy, as Deflater packs it, or zero.
type settings int32

func (s settings) level() uintptr    { return uintptr(s >> 3) }
func (s settings) strategy() uintptr { return uintptr(s >> 1 & 3) }

func deflate(t *thread.Thread, s libc.Address, input, output []byte, flush int, change settings) int64 {
	result, read, written := step(s, input, output, func() uintptr {
		if change != 0 {
			return deflateParams.Call(uintptr(s), change.level(), change.strategy())
		}
		return deflateStep.Call(uintptr(s), uintptr(flush))
	})
	if result != statusOK && result != statusStreamEnd && result != statusBufferError {
		t.Throwf("java/lang/InternalError", "deflate failed with status %d", result)
	}
	return pack(read, written, result == statusStreamEnd, change != 0 && result == statusBufferError)
}

//cortado:native java/util/zip/Deflater.deflateBytesBytes(J[BII[BIIII)J
func deflateBytesBytes(t *thread.Thread, s libc.Address, in *layout.Object, inAt, inLength int, out *layout.Object, outAt, outLength, flush int, change settings) int64 {
	return deflate(t, s, region(in, inAt, inLength), region(out, outAt, outLength), flush, change)
}

//cortado:native java/util/zip/Deflater.deflateBytesBuffer(J[BIIJIII)J
func deflateBytesBuffer(t *thread.Thread, s libc.Address, in *layout.Object, inAt, inLength int, out libc.Address, outLength, flush int, change settings) int64 {
	return deflate(t, s, region(in, inAt, inLength), out.Bytes(outLength), flush, change)
}

//cortado:native java/util/zip/Deflater.deflateBufferBytes(JJI[BIIII)J
func deflateBufferBytes(t *thread.Thread, s, in libc.Address, inLength int, out *layout.Object, outAt, outLength, flush int, change settings) int64 {
	return deflate(t, s, in.Bytes(inLength), region(out, outAt, outLength), flush, change)
}

//cortado:native java/util/zip/Deflater.deflateBufferBuffer(JJIJIII)J
func deflateBufferBuffer(t *thread.Thread, s, in libc.Address, inLength int, out libc.Address, outLength, flush int, change settings) int64 {
	return deflate(t, s, in.Bytes(inLength), out.Bytes(outLength), flush, change)
}
