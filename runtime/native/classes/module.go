package classes

import (
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var moduleName = thread.RefField{Class: "java/lang/Module", Name: "name"}

//cortado:native java/lang/Module.defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V
func defineModule(t *thread.Thread, module thread.Handle, open bool, version, location, packages *layout.Object) {
	d := class.ModuleDefinition{
		Object: module, Name: thread.ModifiedUTF8(moduleName.Get(t, t.NonNull(module.Get()))), Open: open,
		Version: thread.GoString(version), Location: thread.GoString(location),
	}
	if packages != nil {
		d.Packages = make([]string, packages.Len())
		for i := range d.Packages {
			d.Packages[i] = internalName(t.NonNull(packages.At(i)))
		}
	}
	class.Of(t).DefineModule(t, d)
}

//cortado:native jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0(Ljava/lang/Module;)V
func setBootLoaderUnnamedModule(t *thread.Thread, module thread.Handle) {
	class.Of(t).SetBootUnnamedModule(t, module)
}

//cortado:native java/lang/Module.addReads0(Ljava/lang/Module;Ljava/lang/Module;)V
func addReads(t *thread.Thread, from, to *layout.Object) {
	s := class.Of(t)
	if reader := s.ModuleOf(t, t.NonNull(from)); to == nil {
		reader.ReadsAllUnnamed = true
	} else {
		s.AddReads(reader, s.ModuleOf(t, to))
	}
}

func packageToExport(t *thread.Thread, from, name *layout.Object) *layout.Package {
	s := class.Of(t)
	return s.PackageToExport(t, s.ModuleOf(t, t.NonNull(from)), internalName(t.NonNull(name)))
}

//cortado:native java/lang/Module.addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V
func addExports(t *thread.Thread, from, name, to *layout.Object) {
	if s, p := class.Of(t), packageToExport(t, from, name); p != nil {
		s.Export(p, s.ModuleOf(t, t.NonNull(to)))
	}
}

//cortado:native java/lang/Module.addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V
func addExportsToAll(t *thread.Thread, from, name *layout.Object) {
	if p := packageToExport(t, from, name); p != nil {
		p.Exported = true
	}
}

//cortado:native java/lang/Module.addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V
func addExportsToAllUnnamed(t *thread.Thread, from, name *layout.Object) {
	if p := packageToExport(t, from, name); p != nil {
		p.ExportedToUnnamed = true
	}
}
