package jni

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/foreign"
	"cortado/frontend/bytecode"
	"cortado/runtime/thread"
)

// The numbers at which families of functions start, and those of the functions that are generated. Up to invocationTable they
// are the indexes that the JNI specification gives.
const (
	newObject          = 28
	callMethod         = 34
	callNonvirtual     = 64
	getField           = 95
	setField           = 104
	callStatic         = 114
	getStaticField     = 145
	setStaticField     = 154
	getArrayLength     = 171
	newPrimitiveArray  = 175
	getArrayElements   = 183
	freeArrayElements  = 191
	getArrayRegion     = 199
	setArrayRegion     = 207
	getArrayCritical   = 222
	freeArrayCritical  = 223
	exceptionCheck     = 228
	regionOutOfBounds  = 240
	reportFault        = 241
	invocationTable    = 242 // the functions of a JavaVM; from here on none takes a JNIEnv
	getCreatedJavaVMs  = invocationTable + 8
	missingFromLibJVM  = invocationTable + 9
	isStaticallyLinked = invocationTable + 10
	runUpcall          = invocationTable + 11
	numFunctions       = invocationTable + 12
	resultKindsOfCalls = 10 // Object, the primitives and void
)

// primitives are the kinds in the order that each family has them.
var primitives = [...]bytecode.Kind{
	bytecode.Boolean, bytecode.Byte, bytecode.Char, bytecode.Short, bytecode.Int, bytecode.Long, bytecode.Float, bytecode.Double,
}

// The statuses that JNI functions return.
const (
	statusOK       thread.Value = 0
	statusError    thread.Value = 1<<64 - 1
	statusDetached thread.Value = 1<<64 - 2
	statusVersion  thread.Value = 1<<64 - 3
	statusNoMemory thread.Value = 1<<64 - 4
)

func goFunctions() [numFunctions]function {
	table := [numFunctions]function{
		4:   {run: call.getVersion},
		5:   {run: call.defineClass},
		6:   {run: call.findClass},
		7:   {run: call.fromReflectedMethod},
		8:   {run: call.fromReflectedField},
		9:   {run: call.toReflectedMethod},
		10:  {run: call.getSuperclass},
		11:  {run: call.isAssignableFrom},
		12:  {run: call.toReflectedField},
		13:  {call.throw, statusError},
		14:  {call.throwNew, statusError},
		15:  {run: call.exceptionOccurred},
		16:  {run: call.exceptionDescribe},
		17:  {run: call.exceptionClear},
		18:  {run: call.fatalError},
		19:  {call.pushLocalFrame, statusError},
		20:  {run: call.popLocalFrame},
		21:  {run: call.newGlobalRef},
		22:  {run: call.deleteGlobalRef},
		23:  {run: call.deleteLocalRef},
		24:  {run: call.isSameObject},
		25:  {run: call.newLocalRef},
		26:  {call.ensureLocalCapacity, statusError},
		27:  {run: call.allocObject},
		31:  {run: call.getObjectClass},
		32:  {run: call.isInstanceOf},
		33:  {run: func(c call) thread.Value { return c.methodID(false) }},
		94:  {run: func(c call) thread.Value { return c.fieldID(false) }},
		113: {run: func(c call) thread.Value { return c.methodID(true) }},
		144: {run: func(c call) thread.Value { return c.fieldID(true) }},
		163: {run: call.newString},
		164: {run: call.getStringLength},
		165: {run: call.getStringChars},
		166: {run: call.releaseString},
		167: {run: call.newStringUTF},
		168: {run: call.getStringUTFLength},
		169: {run: call.getStringUTFChars},
		170: {run: call.releaseString},
		172: {run: call.newObjectArray},
		173: {run: call.getObjectArrayElement},
		174: {run: call.setObjectArrayElement},
		215: {call.registerNatives, statusError},
		216: {call.unregisterNatives, statusError},
		217: {call.monitorEnter, statusError},
		218: {call.monitorExit, statusError},
		219: {run: call.getJavaVM},
		220: {run: call.getStringRegion},
		221: {run: call.getStringUTFRegion},
		224: {run: call.getStringChars}, // GetStringCritical
		225: {run: call.releaseString},
		226: {run: call.newWeakGlobalRef},
		227: {run: call.deleteWeakGlobalRef},
		229: {run: call.newDirectByteBuffer},
		230: {run: call.getDirectBufferAddress},
		231: {call.getDirectBufferCapacity, statusError},
		232: {run: call.getObjectRefType},
		233: {run: call.getModule},
		234: {run: call.isVirtualThread},
		235: {run: call.getStringUTFLengthAsLong},

		foreign.LockOwner: {run: call.lockOwner},
		getField:          {run: call.getObjectField},
		setField:          {run: call.setObjectField},
		getStaticField:    {run: call.getObjectField},
		setStaticField:    {run: call.setObjectField},
		regionOutOfBounds: {run: call.throwForRegion},
		reportFault:       {run: call.reportFault},

		invocationTable + 3: {run: func(call) thread.Value { return statusError }}, // the launcher, not a library, ends the VM
		invocationTable + 4: {run: func(c call) thread.Value { return c.attach(false) }},
		invocationTable + 5: {run: call.detach},
		invocationTable + 6: {run: call.getEnv},
		invocationTable + 7: {run: func(c call) thread.Value { return c.attach(true) }},
		getCreatedJavaVMs:   {run: call.getCreatedJavaVMs},
		runUpcall:           {run: call.runUpcall},
		isStaticallyLinked:  {run: func(call) thread.Value { return thread.Bool(false) }},
		missingFromLibJVM:   {run: func(c call) thread.Value { return c.abort("a library called a function of HotSpot's own") }},
	}
	for form := range numForms {
		table[newObject+form].run = func(c call) thread.Value { return c.newObject(form) }
		for kind := range resultKindsOfCalls {
			number := kind*int(numForms) + int(form)
			table[callMethod+number].run = func(c call) thread.Value { return c.callVirtual(form) }
			table[callNonvirtual+number].run = func(c call) thread.Value { return c.invoke(c.method(2), c.object(0), form, 3) }
			table[callStatic+number].run = func(c call) thread.Value { return c.invoke(c.method(1), nil, form, 2) }
		}
	}
	for i, kind := range primitives {
		table[newPrimitiveArray+i].run = func(c call) thread.Value { return c.local(c.t.NewPrimitiveArray(kind, c.int(0))) }
		table[getArrayElements+i].run = call.getArrayElements
		table[freeArrayElements+i].run = call.releaseArrayElements
	}
	for number := range table {
		if table[number].run == nil {
			table[number].run = func(c call) thread.Value { return c.abort("a library called a reserved JNI function") }
		}
	}
	return table
}

// entries emits every function: in machine code those that are short and called often, and for the rest a way to Go.
func (b *bridge) entries(f *foreign.Functions) (entries [numFunctions]asm.Label) {
	for number := range entries {
		if number < invocationTable {
			entries[number] = f.InGo(number)
		} else {
			entries[number] = f.InGoWithoutEnv(number)
		}
	}
	for i, kind := range primitives {
		entries[getField+1+i], entries[getStaticField+1+i] = f.GetField(kind, false), f.GetField(kind, true)
		entries[setField+1+i], entries[setStaticField+1+i] = f.SetField(kind, false), f.SetField(kind, true)
		entries[getArrayRegion+i] = f.ArrayRegion(kind, false, entries[regionOutOfBounds])
		entries[setArrayRegion+i] = f.ArrayRegion(kind, true, entries[regionOutOfBounds])
	}
	entries[getArrayLength], entries[exceptionCheck] = f.GetArrayLength(), f.ExceptionCheck()
	entries[getArrayCritical], entries[freeArrayCritical] = f.GetCritical(), f.ReleaseCritical()
	return entries
}
