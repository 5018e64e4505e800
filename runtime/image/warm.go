package image

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"cortado/runtime/class"
	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

//go:generate sh -c "cd warmup && javac --release 17 Warmup.java && jar cMf warmup.jar Warmup* && rm *.class"

// The warm-up program: its classes, and the source that they were compiled from.
//
//go:embed warmup/warmup.jar
var warmupJar []byte

const (
	warmupClass    = "Warmup"
	launcherHelper = "sun/launcher/LauncherHelper"
	// launches is how often the warm-up's main class is loaded, enough for the JDK's class loading to be compiled.
	launches = 2 * TrainingThreshold
	// rehearsalInterval is the number of launches for each rehearsal, which should be profiled but not compiled.
	rehearsalInterval    = 50
	launchesPerUnloading = 16
	// TrainingThreshold is the CompileThreshold of a VM that is to be saved.
	TrainingThreshold = 100
)

var (
	newLoader = thread.Method{
		Class: "jdk/internal/loader/BuiltinClassLoader", Name: "<init>",
		Descriptor: "(Ljava/lang/String;Ljdk/internal/loader/BuiltinClassLoader;Ljdk/internal/loader/URLClassPath;)V",
	}
	closePath    = thread.Method{Class: newPath.Class, Name: "closeLoaders", Descriptor: "()Ljava/util/List;"}
	freeBuffers  = thread.Method{Class: "jdk/internal/misc/TerminatingThreadLocal", Name: "threadTerminated", Descriptor: "()V"}
	threadLocals = thread.RefField{Class: "java/lang/Thread", Name: "threadLocals"}
)

// Warm does in a booted VM what most programs would do first, and leaves nothing of the program that it runs for that.
func (p *Plan) Warm(t *thread.Thread) error {
	folder, err := os.MkdirTemp("", "cortado")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	jar := filepath.Join(folder, "warmup.jar")
	files, err := zip.NewReader(bytes.NewReader(warmupJar), int64(len(warmupJar)))
	if err == nil {
		err = errors.Join(os.CopyFS(folder, files), os.WriteFile(jar, warmupJar, 0o600))
	}
	if err != nil {
		return err
	}
	launch(t, jar, func(c *layout.Class) {
		class.Of(t).Initialize(t, c)
		t.Call(c.DeclaredMethod("main", "([Ljava/lang/String;)V"), thread.Ref(t.NewStrings(nil)))
	})
	for i := range launches {
		launch(t, [...]string{folder, jar}[i%2], func(*layout.Class) {})
		if i%rehearsalInterval == 0 {
			p.rehearse(t)
		}
		if i%launchesPerUnloading == 0 { // or the image would hold the room of all those loaders
			t.Collect(heap.CauseMetadata)
		}
	}
	freeBuffers.Call(t) // they are in C's heap
	threadLocals.Set(t, t.Object(), nil)
	return nil
}

var (
	checkAndLoadMain = thread.Method{Class: launcherHelper, Name: "checkAndLoadMain", Descriptor: "(ZILjava/lang/String;)Ljava/lang/Class;"}
	removeProperty   = thread.Method{Class: getProperty.Class, Name: "clearProperty", Descriptor: getProperty.Descriptor}
	removeFromMap    = thread.Method{Class: putInMap.Class, Name: "remove", Descriptor: "(Ljava/lang/Object;)Ljava/lang/Object;"}
)

// rehearse goes through the start of a real run as far as that leaves no trace, so that its code is linked and its
// branches are in the profiles.
func (p *Plan) rehearse(t *thread.Thread) {
	defer t.ReleaseHandles(t.MarkHandles())
	const mainInJDK, key = "sun.security.tools.keytool.Main", "sun.java.command"
	r := &resumption{plan: p, thread: t, classes: class.Of(t)}
	r.redo([]options.Property{{Key: key}, {Key: key}})
	text := t.Handle(t.NewString(key))
	removeProperty.Call(t, text.Value())
	removeFromMap.Call(t, thread.Ref(r.get(savedProperties)), text.Value())
	checkAndLoadMain.Call(t, thread.Bool(true), thread.Int(int32(options.LaunchClass)), thread.Ref(t.NewString(mainInJDK)))
	application := r.classes.LoaderOf(t, r.get(applicationLoader))
	t.Try(func() { r.classes.Load(t, application, "no/such/Class") })
	t.InitializedClass("java/lang/Shutdown")
}

// launch loads the warm-up's main class as the launcher would, but in a loader of its own.
func launch(t *thread.Thread, classPath string, use func(*layout.Class)) {
	defer t.ReleaseHandles(t.MarkHandles())
	classes := class.Of(t)
	path := t.Handle(newPath.New(t, thread.Ref(t.NewString(classPath)), thread.Bool(false)))
	platform := thread.StaticRef(classes.BootClass(t, "jdk/internal/loader/ClassLoaders"), "PLATFORM_LOADER")
	loader := t.Handle(newLoader.New(t, thread.Ref(nil), thread.Ref(platform), path.Value()))
	c := classes.Load(t, classes.LoaderOf(t, loader.Get()), warmupClass)
	t.Call(t.InitializedClass(launcherHelper).MethodNamed(t.VM.Release.MainValidator), thread.Mirror(c))
	use(c)
	closePath.Call(t, path.Value())
}

// IsGeneralPurpose reports whether programs use m in ways of their own. An image keeps no code for such a method, since
// a compiled method is not profiled, and what inlines it later would be tuned to the warm-up.
func IsGeneralPurpose(m *layout.Method) bool {
	holder := m.Holder.Get()
	switch holder.Package.Get().Name.Get().String() {
	case "java/lang":
		return !strings.HasPrefix(holder.Name.Get().String(), "java/lang/ClassLoader")
	case "java/util", "java/util/concurrent", "java/nio", "jdk/internal/util":
		return true
	}
	return false
}
