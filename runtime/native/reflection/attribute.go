package reflection

import (
	"slices"

	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native java/lang/Class.getGenericSignature0()Ljava/lang/String;
func getGenericSignature(t *thread.Thread, this *layout.Class) *layout.Object {
	return signatureOrNull(t, this, class.Attribute(this, classfile.AttrSignature))
}

//cortado:native java/lang/Class.getRawAnnotations()[B
func getRawAnnotations(t *thread.Thread, this *layout.Class) *layout.Object {
	return bytesOrNull(t, class.Attribute(this, classfile.AttrRuntimeVisibleAnnotations))
}

//cortado:native java/lang/Class.getRawTypeAnnotations()[B
func classTypeAnnotations(t *thread.Thread, this *layout.Class) *layout.Object {
	return bytesOrNull(t, class.Attribute(this, classfile.AttrRuntimeVisibleTypeAnnotations))
}

//cortado:native java/lang/reflect/Field.getTypeAnnotationBytes0()[B
func fieldTypeAnnotations(t *thread.Thread, this *layout.Object) *layout.Object {
	return bytesOrNull(t, class.FieldAttribute(FieldOf(t, this), classfile.AttrRuntimeVisibleTypeAnnotations))
}

//cortado:native java/lang/reflect/Executable.getTypeAnnotationBytes0()[B
func methodTypeAnnotations(t *thread.Thread, this *layout.Object) *layout.Object {
	return bytesOrNull(t, class.MethodAttribute(MethodOf(t, this), classfile.AttrRuntimeVisibleTypeAnnotations))
}

var (
	parameterArray = thread.Class{Name: "[Ljava/lang/reflect/Parameter;"}
	newParameter   = thread.Method{
		Class: "java/lang/reflect/Parameter", Name: constructorName, Descriptor: "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
	}
)

//cortado:native java/lang/reflect/Executable.getParameters0()[Ljava/lang/reflect/Parameter;
func getParameters(t *thread.Thread, this thread.Handle) *layout.Object {
	m := MethodOf(t, this.Get())
	body := class.MethodAttribute(m, classfile.AttrMethodParameters)
	if body == nil {
		return nil
	}
	var rows []classfile.Member
	for name, flags := range classfile.MethodParameters(body) {
		rows = append(rows, classfile.Member{Name: name, Flags: flags})
	}
	return t.NewFilledArray(parameterArray.Get(t), len(rows), func(i int) *layout.Object {
		var name *layout.Object
		if index := rows[i].Name; index != 0 {
			checkEntry(t, m.Holder.Get(), int32(index), classfile.TagUtf8)
			name = t.NewString(class.Of(t).Text(m.Holder.Get(), index))
		}
		return newParameter.New(t, thread.Ref(name), thread.Int(int32(rows[i].Flags)), this.Value(), thread.Int(int32(i)))
	})
}

const componentClass = "java/lang/reflect/RecordComponent"

var (
	componentType            = thread.Class{Name: componentClass}
	componentArray           = thread.Class{Name: "[L" + componentClass + ";"}
	componentHolder          = thread.RefField{Class: componentClass, Name: "clazz"}
	componentName            = thread.RefField{Class: componentClass, Name: "name"}
	componentFieldType       = thread.RefField{Class: componentClass, Name: "type"}
	componentAccessor        = thread.RefField{Class: componentClass, Name: "accessor"}
	componentSignature       = thread.RefField{Class: componentClass, Name: "signature"}
	componentAnnotations     = thread.RefField{Class: componentClass, Name: "annotations"}
	componentTypeAnnotations = thread.RefField{Class: componentClass, Name: "typeAnnotations"}
)

//cortado:native java/lang/Class.getRecordComponents0()[Ljava/lang/reflect/RecordComponent;
func getRecordComponents(t *thread.Thread, this *layout.Class) *layout.Object {
	if !this.Is(layout.ClassRecord) {
		return nil
	}
	s := class.Of(t)
	components := slices.Collect(classfile.RecordComponents(class.Attribute(this, classfile.AttrRecord)))
	return t.NewFilledArray(componentArray.Get(t), len(components), func(i int) *layout.Object {
		name, descriptor := s.Text(this, components[i].Name), s.Text(this, components[i].Descriptor)
		f := newFiller(t, &componentType)
		f.set(&componentHolder, this.MirrorObject())
		f.set(&componentName, s.InternText(t, name))
		f.set(&componentFieldType, s.LoadType(t, this, descriptor).MirrorObject())
		if accessor := this.DeclaredMethod(name, "()"+descriptor); accessor != nil {
			f.set(&componentAccessor, NewExecutable(t, accessor))
		}
		f.set(&componentSignature, signatureOrNull(t, this, class.ComponentAttribute(this, i, classfile.AttrSignature)))
		f.set(&componentAnnotations, bytesOrNull(t, class.ComponentAttribute(this, i, classfile.AttrRuntimeVisibleAnnotations)))
		f.set(&componentTypeAnnotations, bytesOrNull(t, class.ComponentAttribute(this, i, classfile.AttrRuntimeVisibleTypeAnnotations)))
		return f.object.Get()
	})
}
