package classes

import (
	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// names reports whether a class entry of from's pool stands for c. It loads nothing of another name.
func names(t *thread.Thread, from *layout.Class, index uint16, c *layout.Class) bool {
	if index == 0 {
		return false
	}
	return class.ResolvedClass(from, index) == c || from.Pool.Symbol(index) == c.Name.Get() && class.Of(t).ResolveClass(t, from, index) == c
}

// ownRow returns the row that describes c in its own InnerClasses attribute, or the zero row.
func ownRow(t *thread.Thread, c *layout.Class) classfile.InnerClass {
	for row := range classfile.InnerClasses(class.Attribute(c, classfile.AttrInnerClasses)) {
		if names(t, c, row.Inner, c) {
			return row
		}
	}
	return classfile.InnerClass{}
}

// checkMember throws unless outer agrees that inner is its member.
func checkMember(t *thread.Thread, outer, inner *layout.Class) {
	for row := range classfile.InnerClasses(class.Attribute(outer, classfile.AttrInnerClasses)) {
		if names(t, outer, row.Outer, outer) && names(t, outer, row.Inner, inner) {
			return
		}
	}
	t.Throwf("java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute", outer.JavaName(), inner.JavaName())
}

//cortado:native java/lang/Class.getDeclaringClass0()Ljava/lang/Class;
func getDeclaringClass(t *thread.Thread, this *layout.Class) *layout.Class {
	row := ownRow(t, this)
	if row.Outer == 0 {
		return nil
	}
	outer := class.Of(t).ResolveClass(t, this, row.Outer)
	checkMember(t, outer, this)
	return outer
}

//cortado:native java/lang/Class.getSimpleBinaryName0()Ljava/lang/String;
func getSimpleBinaryName(t *thread.Thread, this *layout.Class) *layout.Object {
	if s, row := class.Of(t), ownRow(t, this); row.Name != 0 {
		return s.InternText(t, s.Text(this, row.Name))
	}
	return nil
}

//cortado:native java/lang/Class.getDeclaredClasses0()[Ljava/lang/Class;
func getDeclaredClasses(t *thread.Thread, this *layout.Class) *layout.Object {
	s := class.Of(t)
	var members []*layout.Class
	for row := range classfile.InnerClasses(class.Attribute(this, classfile.AttrInnerClasses)) {
		if row.Inner != 0 && names(t, this, row.Outer, this) {
			members = append(members, s.ResolveClass(t, this, row.Inner))
		}
	}
	return s.Mirrors(t, members)
}

//cortado:native java/lang/Class.getEnclosingMethod0()[Ljava/lang/Object;
func getEnclosingMethod(t *thread.Thread, this *layout.Class) *layout.Object {
	s, pool := class.Of(t), &this.Pool
	outer, method := classfile.EnclosingMethod(class.Attribute(this, classfile.AttrEnclosingMethod))
	if outer == 0 {
		return nil
	}
	return t.NewFilledArray(t.VM.Globals.ArrayClasses[bytecode.Ref].Get(), 3, func(i int) *layout.Object {
		switch {
		case i == 0:
			return s.ResolveClass(t, this, outer).MirrorObject()
		case method == 0:
			return nil
		case i == 1:
			return t.NewString(s.Text(this, pool.First(method)))
		}
		return t.NewString(s.Text(this, pool.Second(method)))
	})
}

//cortado:native java/lang/Class.getNestHost0()Ljava/lang/Class;
func getNestHost(t *thread.Thread, this *layout.Class) *layout.Class {
	return class.Of(t).NestHost(t, this)
}

//cortado:native jdk/internal/reflect/Reflection.areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z
func areNestMates(t *thread.Thread, a, b *layout.Class) bool {
	return getNestHost(t, nonNull(t, a)) == getNestHost(t, nonNull(t, b))
}

// listed returns the classes that an attribute of c lists, without those that cannot be resolved.
func listed(t *thread.Thread, c *layout.Class, list []byte) (classes []*layout.Class) {
	for index := range classfile.IndexList(list).All() {
		if each := class.Of(t).TryResolveClass(t, c, index); each != nil && !each.IsArray() {
			classes = append(classes, each)
		}
	}
	return classes
}

//cortado:native java/lang/Class.getNestMembers0()[Ljava/lang/Class;
func getNestMembers(t *thread.Thread, this *layout.Class) *layout.Object {
	host := getNestHost(t, this)
	members := []*layout.Class{host}
	if !host.Is(layout.ClassHidden) {
		for _, each := range listed(t, host, class.Attribute(host, classfile.AttrNestMembers)) {
			if getNestHost(t, each) == host {
				members = append(members, each)
			}
		}
	}
	return class.Of(t).Mirrors(t, members)
}

//cortado:native java/lang/Class.getPermittedSubclasses0()[Ljava/lang/Class;
func getPermittedSubclasses(t *thread.Thread, this *layout.Class) *layout.Object {
	if list := class.Attribute(this, classfile.AttrPermittedSubclasses); list != nil {
		return class.Of(t).Mirrors(t, listed(t, this, list))
	}
	return nil
}
