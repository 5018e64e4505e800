package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

type emitter = func(*generator)

// with returns the routine that an emitter makes for one argument.
func with[T any](emit func(*generator, T), argument T) emitter {
	return func(g *generator) { emit(g, argument) }
}

// only returns a routine if the processor can run it.
func only(supported bool, emit emitter) emitter {
	if supported {
		return emit
	}
	return nil
}

// find returns the routine for a method of the JDK, or nil.
func find(class, name, descriptor string, features masm.Features) emitter {
	switch class {
	case "java/lang/Class":
		return classRoutine(name)
	case "java/lang/reflect/Array":
		return arrayRoutine(name)
	case "java/util/DualPivotQuicksort":
		return sortRoutine(name, descriptor)
	case "jdk/internal/misc/Unsafe":
		return unsafeRoutine(name, descriptor, features)
	}
	const usual = 160
	key := append(append(append(make([]byte, 0, usual), class...), '.'), name...)
	emit := coreRoutine(string(key))
	if emit == nil && features.AVX2 {
		key = append(key, descriptor...)
		if emit = textRoutine(string(key)); class == "java/lang/Math" {
			emit = mathRoutine(name, descriptor)
		}
		if emit == nil {
			emit = numberRoutine(string(key))
		}
		if emit == nil {
			emit = cryptographicRoutine(string(key), features)
		}
	}
	return emit
}

func textRoutine(key string) emitter {
	switch key {
	case "java/lang/StringLatin1.equals([B[B)Z", "java/lang/StringUTF16.equals([B[B)Z", "java/util/Arrays.equals([B[B)Z":
		return with((*generator).equal, 0)
	case "java/util/Arrays.equals([C[C)Z":
		return with((*generator).equal, 1)
	case "java/util/Arrays.equals([I[I)Z":
		return with((*generator).equal, 2)
	case "java/util/Arrays.equals([J[J)Z":
		return with((*generator).equal, 3)
	case "java/lang/StringLatin1.compareTo([B[B)I":
		return with((*generator).compareStrings, 1)
	case "java/lang/StringUTF16.compareTo([B[B)I":
		return with((*generator).compareStrings, 2)
	case "java/lang/StringLatin1.indexOfChar([BIII)I":
		return with((*generator).indexOfChar, 1)
	case "java/lang/StringUTF16.indexOfChar([BIII)I":
		return with((*generator).indexOfChar, 2)
	case "java/lang/StringLatin1.indexOf([BI[BII)I":
		return func(g *generator) { g.indexOfString(1, 1) }
	case "java/lang/StringUTF16.indexOfUnsafe([BI[BII)I":
		return func(g *generator) { g.indexOfString(2, 2) }
	case "java/lang/StringUTF16.indexOfLatin1Unsafe([BI[BII)I":
		return func(g *generator) { g.indexOfString(2, 1) }
	case "java/lang/StringLatin1.hashCode([B)I":
		return polynomialHash(asm.VPMOVZXBD, 1, 0, 0)
	case "java/lang/StringUTF16.hashCode([B)I":
		return polynomialHash(asm.VPMOVZXWD, 2, 1, 0)
	case "java/util/Arrays.hashCode([B)I":
		return polynomialHash(asm.VPMOVSXBD, 1, 0, 1)
	case "java/util/Arrays.hashCode([C)I":
		return polynomialHash(asm.VPMOVZXWD, 2, 0, 1)
	case "java/util/Arrays.hashCode([I)I":
		return polynomialHash(asm.VMOVDQU, 4, 0, 1)
	case "java/lang/StringCoding.hasNegatives([BII)Z":
		return (*generator).hasNegatives
	case "java/lang/StringCoding.countPositives([BII)I":
		return (*generator).countPositives
	case "jdk/internal/util/ArraysSupport.vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I":
		return (*generator).vectorizedMismatch
	}
	return codingRoutine(key)
}

func codingRoutine(key string) emitter {
	switch key {
	case "java/lang/StringLatin1.inflate([BI[CII)V":
		return with((*generator).inflate, chars)
	case "java/lang/StringLatin1.inflate([BI[BII)V":
		return with((*generator).inflate, utf16Bytes)
	case "java/util/Base64$Encoder.encodeBlock([BII[BIZ)V":
		return (*generator).encodeBase64
	case "java/lang/StringUTF16.getChars([BII[CI)V":
		return (*generator).getChars
	case "java/lang/StringUTF16.compress([CI[BII)I":
		return with((*generator).compress, chars)
	case "java/lang/StringUTF16.compress([BI[BII)I":
		return with((*generator).compress, utf16Bytes)
	case "java/lang/StringCoding.implEncodeISOArray([BI[BII)I":
		return func(g *generator) { g.narrow(utf16Bytes, lastLatin1, false) }
	case "sun/nio/cs/ISO_8859_1$Encoder.implEncodeISOArray([CI[BII)I":
		return func(g *generator) { g.narrow(chars, lastLatin1, false) }
	case "java/lang/StringCoding.implEncodeAsciiArray([CI[BII)I":
		return func(g *generator) { g.narrow(chars, lastASCII, false) }
	}
	return nil
}

func cryptographicRoutine(key string, features masm.Features) emitter {
	switch key {
	case "java/math/BigInteger.implMultiplyToLen([II[II[I)[I":
		return only(features.ADX, (*generator).multiplyToLen)
	case "java/math/BigInteger.implSquareToLen([II[II)[I":
		return only(features.ADX, (*generator).squareToLen)
	case "java/math/BigInteger.implMontgomeryMultiply([I[I[IIJ[I)[I":
		return only(features.ADX, with((*generator).montgomery, 2))
	case "java/math/BigInteger.implMontgomerySquare([I[IIJ[I)[I":
		return only(features.ADX, with((*generator).montgomery, 1))
	case "java/util/zip/CRC32C.updateBytes(I[BII)I":
		return only(features.AES, with((*generator).crc32c, false))
	case "java/util/zip/CRC32C.updateDirectByteBuffer(IJII)I":
		return only(features.AES, with((*generator).crc32c, true))
	case "java/util/zip/CRC32.update(II)I":
		return (*generator).crc32Byte
	case "java/util/zip/Adler32.updateBytes(I[BII)I":
		return with((*generator).adler32, false)
	case "java/util/zip/Adler32.updateByteBuffer(IJII)I":
		return with((*generator).adler32, true)
	case "java/math/MutableBigInteger.mulsub([I[IIII)I":
		return (*generator).multiplyAndSubtract
	case "sun/security/provider/MD5.implCompress0([BI)V":
		return (*generator).md5
	case "sun/security/provider/SHA5.implCompress0([BI)V":
		return (*generator).sha512
	case "sun/security/provider/SHA.implCompress0([BI)V":
		return only(features.SHA, (*generator).sha1)
	case "sun/security/provider/SHA2.implCompress0([BI)V":
		return only(features.SHA, (*generator).sha256)
	case "com/sun/crypto/provider/AESCrypt.implEncryptBlock([BI[BI)V":
		return only(features.AES, with((*generator).aesBlock, false))
	case "com/sun/crypto/provider/AESCrypt.implDecryptBlock([BI[BI)V":
		return only(features.AES, with((*generator).aesBlock, true))
	case "com/sun/crypto/provider/CipherBlockChaining.implEncrypt([BII[BI)I":
		return only(features.AES, with((*generator).chain, false))
	case "com/sun/crypto/provider/CipherBlockChaining.implDecrypt([BII[BI)I":
		return only(features.AES, with((*generator).chain, true))
	case "com/sun/crypto/provider/CounterMode.implCrypt([BII[BI)I":
		return only(features.AES, (*generator).counterMode)
	case "com/sun/crypto/provider/GHASH.processBlocks([BII[J[J)V":
		return only(features.AES, (*generator).ghash)
	}
	return nil
}

// coreRoutine has the routines that need no particular processor, for methods that have no overloads.
func coreRoutine(key string) emitter {
	switch key {
	case "java/lang/Object.getClass":
		return (*generator).getClass
	case "java/lang/Object.hashCode", "java/lang/System.identityHashCode":
		return (*generator).identityHash
	case "java/lang/Object.clone":
		return (*generator).clone
	case "java/lang/System.arraycopy":
		return (*generator).arraycopy
	case "java/lang/Thread.currentThread":
		return threadGetter(layout.ThreadCurrent)
	case "java/lang/Thread.currentCarrierThread":
		return threadGetter(layout.ThreadCarrier)
	case "java/lang/Thread.scopedValueCache":
		return threadGetter(layout.ThreadScopedValues)
	case "java/lang/Thread.setCurrentThread":
		return threadSetter(layout.ThreadCurrent, rsi)
	case "java/lang/Thread.setScopedValueCache":
		return threadSetter(layout.ThreadScopedValues, rdi)
	case "java/lang/Thread.ensureMaterializedForStackWalk", "java/lang/VirtualThread.notifyJvmtiStart", "java/lang/VirtualThread.notifyJvmtiEnd",
		"java/lang/VirtualThread.notifyJvmtiMount", "java/lang/VirtualThread.notifyJvmtiUnmount",
		"java/lang/VirtualThread.notifyJvmtiHideFrames", "java/lang/VirtualThread.notifyJvmtiDisableSuspend":
		return (*generator).Return // there is no JVMTI agent to tell
	case "jdk/internal/vm/Continuation.pin":
		return (*generator).pin
	case "jdk/internal/vm/Continuation.unpin":
		return (*generator).unpin
	case "java/lang/ref/Reference.clear0", "java/lang/ref/PhantomReference.clear0":
		return (*generator).clearReferent
	case "java/lang/System.nanoTime":
		return (*generator).nanoTime
	case "java/lang/System.currentTimeMillis":
		return (*generator).currentTimeMillis
	case "java/lang/Thread.holdsLock":
		return (*generator).holdsLock
	case "java/lang/Object.notify", "java/lang/Object.notifyAll":
		return (*generator).notify
	case "jdk/internal/reflect/Reflection.getClassAccessFlags":
		return (*generator).classAccessFlags
	case "java/lang/ref/Reference.refersTo0", "java/lang/ref/PhantomReference.refersTo0":
		return (*generator).refersTo
	case "java/lang/Float.floatToRawIntBits", "java/lang/Float.intBitsToFloat",
		"java/lang/Double.doubleToRawLongBits", "java/lang/Double.longBitsToDouble":
		return (*generator).lastArgument
	case "java/lang/Math.sqrt", "java/lang/StrictMath.sqrt":
		return (*generator).squareRoot
	}
	return nil
}
