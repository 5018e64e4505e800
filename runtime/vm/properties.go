package vm

import (
	"os"
	"strconv"

	"cortado/runtime/classpath"
	"cortado/runtime/options"
)

// Version is cortado's own version.
const Version = "0.1.0"

// systemLibraries is where distributions put JNI libraries: the JDK's own default, then Debian's and Red Hat's folders.
const systemLibraries = "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:" +
	"/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

// defineProperties adds the system properties that a VM must supply. The command line may have set some of them.
func defineProperties(o *options.Options, jdk *classpath.JDK) {
	libraries := systemLibraries
	if path := os.Getenv("LD_LIBRARY_PATH"); path != "" {
		libraries = path + ":" + libraries
	}
	for _, p := range [...]options.Property{
		{Key: "java.home", Value: jdk.Home},
		{Key: "java.class.path", Value: ""},
		{Key: "java.library.path", Value: libraries},
		{Key: "sun.boot.library.path", Value: jdk.Home + "/lib"},
		{Key: "java.vm.info", Value: o.Mode.String()},
	} {
		if _, set := o.Property(p.Key); !set {
			o.SetProperty(p.Key, p.Value)
		}
	}
	o.SetProperty("java.vm.specification.name", "Java Virtual Machine Specification")
	o.SetProperty("java.vm.specification.vendor", "Oracle Corporation")
	o.SetProperty("java.vm.specification.version", strconv.Itoa(jdk.Release))
	o.SetProperty("java.vm.name", "cortado 64-Bit Server VM")
	o.SetProperty("java.vm.vendor", "cortado")
	o.SetProperty("java.vm.version", jdk.Version+"+0-cortado-"+Version)
	o.SetProperty("jdk.debug", "release")
	if o.Mode != options.Interpreted {
		o.SetProperty("sun.management.compiler", "cortado SSA compiler")
	}
}
