package native

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"cortado/frontend/classfile"
	"cortado/runtime/classpath"
	"cortado/runtime/layout"
	"cortado/runtime/release"
)

// modulesInGo are those whose libraries are built in, so that a native which is not written here is nowhere.
var modulesInGo = []string{"java.base", "java.instrument", "java.management", "java.rmi", "jdk.management", "jdk.management.agent", "jdk.net"}

// setAside lists the native methods that have no Go function, by the starts of their keys.
var setAside = []struct{ reason, prefixes string }{
	{"the socket implementations of JDK 12, which only -Djdk.net.usePlainSocketImpl and its kin select",
		"java/net/AbstractPlain java/net/Plain java/net/SocketInputStream. java/net/SocketOutputStream."},
	{"the Sockets Direct Protocol, which Linux has dropped", "sun/net/sdp/"},
	{"unreachable, as DefaultProxySelector.init answers that there are none", "sun/net/spi/DefaultProxySelector.getSystemProxies"},
	{"unreachable, as Instrumentation answers that prefixes are not supported", "sun/instrument/InstrumentationImpl.setNativeMethodPrefixes"},
	{"never called by the JDK", "sun/nio/ch/IOUtil.randomBytes"},
	{"generated as machine code",
		"java/lang/Double. java/lang/Float. java/lang/Object.getClass java/lang/Thread.current java/lang/Thread.setCurrentThread " +
			"java/lang/Thread.scopedValueCache java/lang/Thread.setScopedValueCache java/lang/Thread.ensureMaterialized " +
			"java/lang/VirtualThread.notifyJvmti jdk/internal/vm/Continuation.pin jdk/internal/misc/Unsafe.compareAnd " +
			"jdk/internal/misc/Unsafe.get jdk/internal/misc/Unsafe.put jdk/internal/misc/Unsafe.fullFence jdk/internal/misc/Unsafe.loadFence " +
			"jdk/internal/misc/Unsafe.storeFence"},
	{"signature-polymorphic, so linked at each call site", "java/lang/invoke/MethodHandle. java/lang/invoke/VarHandle."},
	{"unreachable, as the VM passes bootstrap arguments whole and nothing else asks for members",
		"java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments java/lang/invoke/MethodHandleNatives.getMembers"},
	{"unreachable, as there is no class-data sharing", "java/lang/invoke/LambdaProxyClassArchive. jdk/internal/misc/CDS."},
	{"unreachable, as the VM reports that cache lines cannot be written back", "jdk/internal/misc/Unsafe.writeback"},
	{"the incubating foreign linker of JDK 17", "jdk/internal/invoke/NativeEntryPoint."},
	{"unreachable, as the VM never clears a thread's bindings", "java/lang/Thread.findScopedValueBindings"},
	{"the linker for processors that the JDK has no calling convention for", "jdk/internal/foreign/abi/fallback/"},
	{"they read another HotSpot's counters", "jdk/internal/perf/Perf.attach jdk/internal/perf/Perf.detach"},
}

func TestEveryNativeIsWrittenOrSetAside(t *testing.T) {
	for _, r := range release.Supported() {
		t.Run(strconv.Itoa(r.Number), func(t *testing.T) {
			jdk := classpath.InstalledJDK(r.Number)
			if jdk == nil {
				t.Skipf("JDK %d was not found", r.Number)
			}
			checkNatives(t, jdk)
		})
	}
}

func checkNatives(t *testing.T, jdk *classpath.JDK) {
	boot, err := classpath.OpenBoot(jdk)
	if err != nil {
		t.Fatal(err)
	}
	var f classfile.File
	r, written := release.Of(jdk.Release), 0
	for module, class := range boot.Image.Classes {
		if !slices.Contains(modulesInGo, module) || class == "module-info" {
			continue
		}
		data, err := boot.Image.ReadClass(module, class, nil)
		if err == nil {
			err = f.Parse(data, classfile.Options{MaxMajor: 0xffff, Preview: true})
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range f.Methods {
			switch key := class + "." + f.Utf8(m.Name) + f.Utf8(m.Descriptor); {
			case !layout.Access(m.Flags).Has(layout.AccNative):
			case Has(r, key):
				written++
			case !isSetAside(key):
				t.Errorf("%s is neither written nor set aside", key)
			}
		}
	}
	if written == 0 {
		t.Error("found no native method")
	}
}

func isSetAside(key string) bool {
	for _, group := range setAside {
		for prefix := range strings.FieldsSeq(group.prefixes) {
			if strings.HasPrefix(key, prefix) {
				return true
			}
		}
	}
	return false
}
