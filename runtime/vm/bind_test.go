package vm_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"cortado/runtime/classpath"
	"cortado/runtime/options"
	"cortado/runtime/vm"
)

const plugin = `public class Plugin {
    static native double[] scale(String label, long by, double[] values);

    static String run(long by) {
        try { return java.util.Arrays.toString(scale("größe", by, new double[] {1, 2.5})); }
        catch (RuntimeException e) { return e.getMessage(); }
    }
}`

func startWithPlugin(t *testing.T) *vm.VM {
	folder := t.TempDir()
	source := filepath.Join(folder, "Plugin.java")
	if err := os.WriteFile(source, []byte(plugin), 0o600); err != nil {
		t.Fatal(err)
	}
	javac := filepath.Join(must(classpath.FindJDK("")).Home, "bin", "javac")
	if output, err := exec.Command(javac, "-encoding", "UTF-8", source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	o := options.New()
	o.SetProperty("java.class.path", folder)
	return must(vm.New(o))
}

func TestProvidedNativesAndCallsFromManyGoroutines(t *testing.T) {
	java := startWithPlugin(t)
	err := vm.Provide(java, "Plugin.scale(Ljava/lang/String;J[D)[D", func(label string, by int64, values []float64) ([]float64, error) {
		if by == 0 {
			return nil, errors.New("no " + label)
		}
		return []float64{values[0] * float64(by), values[1] * float64(by)}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	run := must(vm.Func[func(int64) (string, error)](java, "Plugin.run(J)Ljava/lang/String;"))
	var group sync.WaitGroup
	for by, want := range []string{"no größe", "[1.0, 2.5]", "[2.0, 5.0]"} {
		group.Go(func() {
			for range 3000 {
				if got, err := run(int64(by)); got != want || err != nil {
					t.Errorf("run(%d) = %q, %v; want %q", by, got, err, want)
					return
				}
			}
		})
	}
	group.Wait()
	java.Close()
	if _, err := run(1); !errors.Is(err, vm.ErrClosed) {
		t.Errorf("a call after Close gives %v", err)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	java := must(vm.New(options.New()))
	defer java.Close()
	for method, want := range map[string]string{
		"abs":                    "is not of the form",
		"no.Such.abs(I)I":        "NoClassDefFoundError",
		"java.lang.Math.ab(I)I":  "NoSuchMethodError",
		"java.lang.Math.abs(J)J": "cannot stand for",
	} {
		if _, err := vm.Func[func(int32) (int32, error)](java, method); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", method, err, want)
		}
	}
	length := must(vm.Func[func(*vm.Object) (int32, error)](java, "java.lang.String.length()I"))
	object := must(must(vm.Func[func() (*vm.Object, error)](java, "java.lang.Object.<init>()V"))())
	var classes []string
	for _, receiver := range []*vm.Object{nil, object} {
		_, err := length(receiver)
		if exception, ok := errors.AsType[*vm.Exception](err); ok {
			classes = append(classes, exception.Class)
		}
	}
	if want := []string{"java.lang.NullPointerException", "java.lang.ClassCastException"}; !slices.Equal(classes, want) {
		t.Errorf("wrong receivers throw %v, want %v", classes, want)
	}
}
