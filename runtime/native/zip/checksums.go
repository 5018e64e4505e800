package zip

import (
	"hash/crc32"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

func updateCRC(crc int32, data []byte) int32 {
	return int32(crc32.Update(uint32(crc), crc32.IEEETable, data))
}

//cortado:native java/util/zip/CRC32.update(II)I
func updateCRCByte(crc, b int32) int32 {
	inverted := ^uint32(crc)
	return int32(^(crc32.IEEETable[byte(inverted)^byte(b)] ^ inverted>>8))
}

//cortado:native java/util/zip/CRC32.updateBytes0(I[BII)I
func updateCRCBytes(crc int32, array *layout.Object, offset, length int) int32 {
	return updateCRC(crc, region(array, offset, length))
}

//cortado:native java/util/zip/CRC32.updateByteBuffer0(IJII)I
func updateCRCBuffer(crc int32, data libc.Address, offset, length int) int32 {
	return updateCRC(crc, data.Bytes(offset + length)[offset:])
}

var adler32 = libc.Function{Library: zlib, Name: "adler32"}

const adlerModulus = 65521

//cortado:native java/util/zip/Adler32.update(II)I
func updateAdlerByte(adler, b int32) int32 {
	low := (uint32(adler)&0xffff + uint32(byte(b))) % adlerModulus
	return int32((uint32(adler)>>16+low)%adlerModulus<<16 | low)
}

//cortado:native java/util/zip/Adler32.updateBytes(I[BII)I
func updateAdlerBytes(t *thread.Thread, adler int32, array *layout.Object, offset, length int) int32 {
	return updateAdlerBuffer(t, adler, libc.AddressOf(layout.Elements[byte](array)), offset, length)
}

//cortado:native java/util/zip/Adler32.updateByteBuffer(IJII)I
func updateAdlerBuffer(t *thread.Thread, adler int32, data libc.Address, offset, length int) int32 {
	if length == 0 {
		return adler
	}
	requireZlib(t)
	return int32(adler32.Call(uintptr(uint32(adler)), uintptr(data)+uintptr(offset), uintptr(length)))
}
