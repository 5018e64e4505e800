package reflection

import (
	"math"
	"slices"

	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// The natives of ConstantPool take its field constantPoolOop, which here is the mirror of the pool's class.
var (
	poolType   = thread.Class{Name: "jdk/internal/reflect/ConstantPool"}
	poolMirror = thread.RefField{Class: "jdk/internal/reflect/ConstantPool", Name: "constantPoolOop"}
)

//cortado:native java/lang/Class.getConstantPool()Ljdk/internal/reflect/ConstantPool;
func getConstantPool(t *thread.Thread, this *layout.Class) *layout.Object {
	if this.Pool.Tags.Length == 0 {
		return nil
	}
	pool := t.NewInstance(poolType.Get(t))
	poolMirror.Set(t, pool, this.MirrorObject())
	return pool
}

// checkEntry throws unless an index is in c's pool and, if any tags are given, has one of them.
func checkEntry(t *thread.Thread, c *layout.Class, index int32, tags ...classfile.Tag) uint16 {
	if index <= 0 || uint32(index) >= c.Pool.Tags.Length {
		t.Throw(illegalArgument, "Constant pool index out of bounds")
	}
	if len(tags) > 0 && !slices.Contains(tags, c.Pool.Tag(uint16(index))) {
		t.Throw(illegalArgument, "Wrong type at constant pool index")
	}
	return uint16(index)
}

func checkMember(t *thread.Thread, c *layout.Class, index int32) uint16 {
	return checkEntry(t, c, index, classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

//cortado:native jdk/internal/reflect/ConstantPool.getSize0(Ljava/lang/Object;)I
func poolSize(mirror *layout.Object) int32 { return int32(mirror.Mirrored().Pool.Tags.Length) }

//cortado:native jdk/internal/reflect/ConstantPool.getTagAt0(Ljava/lang/Object;I)B
func tagAt(t *thread.Thread, mirror *layout.Object, index int32) int8 {
	c := mirror.Mirrored()
	return int8(c.Pool.Tag(checkEntry(t, c, index)))
}

func bitsAt(t *thread.Thread, mirror *layout.Object, index int32, tag classfile.Tag) uint64 {
	c := mirror.Mirrored()
	return c.Pool.Bits(checkEntry(t, c, index, tag))
}

//cortado:native jdk/internal/reflect/ConstantPool.getIntAt0(Ljava/lang/Object;I)I
func intAt(t *thread.Thread, mirror *layout.Object, index int32) int32 {
	return int32(bitsAt(t, mirror, index, classfile.TagInteger))
}

//cortado:native jdk/internal/reflect/ConstantPool.getLongAt0(Ljava/lang/Object;I)J
func longAt(t *thread.Thread, mirror *layout.Object, index int32) int64 {
	return int64(bitsAt(t, mirror, index, classfile.TagLong))
}

//cortado:native jdk/internal/reflect/ConstantPool.getFloatAt0(Ljava/lang/Object;I)F
func floatAt(t *thread.Thread, mirror *layout.Object, index int32) float32 {
	return math.Float32frombits(uint32(bitsAt(t, mirror, index, classfile.TagFloat)))
}

//cortado:native jdk/internal/reflect/ConstantPool.getDoubleAt0(Ljava/lang/Object;I)D
func doubleAt(t *thread.Thread, mirror *layout.Object, index int32) float64 {
	return math.Float64frombits(bitsAt(t, mirror, index, classfile.TagDouble))
}

//cortado:native jdk/internal/reflect/ConstantPool.getStringAt0(Ljava/lang/Object;I)Ljava/lang/String;
func stringAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	c := mirror.Mirrored()
	return class.Of(t).ResolveConstant(t, c, checkEntry(t, c, index, classfile.TagString)).Object(c)
}

//cortado:native jdk/internal/reflect/ConstantPool.getUTF8At0(Ljava/lang/Object;I)Ljava/lang/String;
func textAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	c := mirror.Mirrored()
	return t.NewString(class.Of(t).Text(c, checkEntry(t, c, index, classfile.TagUtf8)))
}

//cortado:native jdk/internal/reflect/ConstantPool.getClassAt0(Ljava/lang/Object;I)Ljava/lang/Class;
func classAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Class {
	c := mirror.Mirrored()
	return class.Of(t).ResolveClass(t, c, checkEntry(t, c, index, classfile.TagClass))
}

//cortado:native jdk/internal/reflect/ConstantPool.getClassAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/Class;
func loadedClassAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Class {
	c := mirror.Mirrored()
	return class.Of(t).FindClass(c, checkEntry(t, c, index, classfile.TagClass))
}

//cortado:native jdk/internal/reflect/ConstantPool.getClassRefIndexAt0(Ljava/lang/Object;I)I
func classIndexAt(t *thread.Thread, mirror *layout.Object, index int32) int32 {
	c := mirror.Mirrored()
	return int32(c.Pool.First(checkMember(t, c, index)))
}

//cortado:native jdk/internal/reflect/ConstantPool.getNameAndTypeRefIndexAt0(Ljava/lang/Object;I)I
func nameAndTypeIndexAt(t *thread.Thread, mirror *layout.Object, index int32) int32 {
	c := mirror.Mirrored()
	return int32(c.Pool.Second(checkEntry(t, c, index,
		classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref, classfile.TagInvokeDynamic)))
}

//cortado:native jdk/internal/reflect/ConstantPool.getNameAndTypeRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;
func nameAndTypeAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	s, c := class.Of(t), mirror.Mirrored()
	entry := checkEntry(t, c, index, classfile.TagNameAndType)
	return t.NewStrings([]string{s.Text(c, c.Pool.First(entry)), s.Text(c, c.Pool.Second(entry))})
}

//cortado:native jdk/internal/reflect/ConstantPool.getMemberRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;
func memberTextsAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	c := mirror.Mirrored()
	holder, name, descriptor := c.Pool.Member(checkMember(t, c, index))
	return t.NewStrings([]string{holder, name, descriptor})
}

// memberAt returns the reflective object of a member entry that has one of the tags. With ifLoaded it gives nil rather than load its class.
func memberAt(t *thread.Thread, c *layout.Class, index int32, ifLoaded bool, tags ...classfile.Tag) *layout.Object {
	s, entry := class.Of(t), checkEntry(t, c, index, tags...)
	if ifLoaded && s.FindClass(c, c.Pool.First(entry)) == nil {
		return nil
	}
	named := s.ResolveClass(t, c, c.Pool.First(entry))
	_, name, descriptor := c.Pool.Member(entry)
	if f := s.LookupField(named, name, descriptor); f != nil {
		return NewField(t, f)
	}
	m := s.LookupMethod(named, name, descriptor)
	if m == nil {
		t.Throwf("java/lang/RuntimeException", "Unable to look up %s in target class", name)
	}
	return NewExecutable(t, m)
}

//cortado:native jdk/internal/reflect/ConstantPool.getMethodAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;
func methodAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	return memberAt(t, mirror.Mirrored(), index, false, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

//cortado:native jdk/internal/reflect/ConstantPool.getMethodAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;
func methodAtIfLoaded(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	return memberAt(t, mirror.Mirrored(), index, true, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

//cortado:native jdk/internal/reflect/ConstantPool.getFieldAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;
func fieldAt(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	return memberAt(t, mirror.Mirrored(), index, false, classfile.TagFieldref)
}

//cortado:native jdk/internal/reflect/ConstantPool.getFieldAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;
func fieldAtIfLoaded(t *thread.Thread, mirror *layout.Object, index int32) *layout.Object {
	return memberAt(t, mirror.Mirrored(), index, true, classfile.TagFieldref)
}
