package random

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cortado/runtime/classpath"
)

var (
	first    = flag.Uint64("first", 1, "the first seed")
	programs = flag.Uint64("programs", 80, "how many seeds to try; each gives one source and some class files")
	files    = flag.Uint64("files", 1, "how many class files each seed gives; they cost a fraction of a source")
	rotate   = flag.Bool("rotate", false, "run each batch in one of the modes that force compilation, instead of in all modes")
	verify   = flag.Bool("verify", true, "check the IR and the register allocation too, which nearly doubles the time")
	keep     = flag.String("keep", "", "a folder in which to leave the programs")
	launcher = flag.String("launcher", "", "the VM to test, instead of a fresh build")
)

const (
	batchSize  = 1000
	runTimeout = 15 * time.Minute
	// reference interprets the programs. Only the filling and hashing of their arrays is compiled.
	reference = "-XX:CompileCommand=compileonly,Statics::*"
	// forcingModes is how many of the modes, from the first, compile every program.
	forcingModes = 4
)

var modes = []struct{ name, flags string }{
	{"profiled", "-Xbatch -XX:CompileThreshold=25 -XX:BackEdgeThreshold=2000"},
	{"early", "-Xbatch -XX:CompileThreshold=2 -XX:BackEdgeThreshold=20 -XX:UseAVX=2 -XX:LoopStripMiningIter=19 -XX:CompileCommand=compileonly,Random*::* -XX:CompileCommand=compileonly,Statics::*"},
	{"unprofiled", "-Xcomp -XX:UseAVX=0 -XX:CompileCommand=compileonly,Random*::* -XX:CompileCommand=compileonly,Statics::*"},
	{"deoptimizing", "-Xbatch -XX:CompileThreshold=10 -XX:+StressDeopt"},
	{"cold", ""},
	{"warm", ""}, // reuses the code of the run before
}

func mustRun(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.3000s", command.Path, err, output)
	}
}

// build writes and compiles the programs for a range of seeds, and returns their classes' names.
func build(t *testing.T, folder string, from, to uint64) (classes []string) {
	jdk, err := classpath.FindJDK("")
	if err = errors.Join(err, os.MkdirAll(folder, 0o777)); err != nil {
		t.Fatal(err)
	}
	arguments := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn", "-d", folder, "testdata/Driver.java", "testdata/Statics.java"}
	for seed := from; seed < to; seed++ {
		source := fmt.Sprint("RandomSource", seed)
		path := filepath.Join(folder, source+".java")
		err := os.WriteFile(path, []byte(Source(source, seed)), 0o666)
		classes, arguments = append(classes, source), append(arguments, path)
		for file := range *files {
			code := fmt.Sprint("RandomBytecode", seed, "_", file)
			data, invalid := Bytecode(code, file<<32|seed)
			err = errors.Join(err, invalid, os.WriteFile(filepath.Join(folder, code+".class"), data, 0o666))
			classes = append(classes, code)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	mustRun(t, exec.Command(filepath.Join(jdk.Home, "bin", "javac"), arguments...))
	return classes
}

// digests runs the classes and returns a line for each. After a crash it reports the class and goes on with the next.
func digests(t *testing.T, vm, flags, folder string, classes []string) (lines []string) {
	for len(lines) < len(classes) {
		ctx, cancel := context.WithTimeout(t.Context(), runTimeout)
		var complaint bytes.Buffer
		command := exec.CommandContext(ctx, vm, slices.Concat(strings.Fields(flags), []string{"-XX:MaxJavaStackTraceDepth=2", "-XX:+CITime", "-cp", folder, "Driver"}, classes[len(lines):])...)
		command.Stderr = &complaint
		output, err := command.Output()
		cancel()
		results, totals, _ := strings.Cut(string(output), "Compiler totals\n")
		if err == nil && !strings.Contains(totals, "compiler faults:  0\n") {
			t.Errorf("the compiler failed under %s:\n%s", flags, totals)
		}
		printed := strings.Split(results, "\n")
		lines = append(lines, printed[:len(printed)-1]...)
		if err == nil && len(lines) == len(classes) {
			break
		}
		if len(output) == 0 || len(lines) >= len(classes) {
			t.Fatalf("%s: %v\n%.2000s", flags, err, &complaint)
		}
		t.Errorf("%s under %s: %v\n%.2000s", classes[len(lines)], flags, err, &complaint)
		lines = append(lines, "")
	}
	return lines
}

func TestCompiledCodeAgreesWithTheInterpreter(t *testing.T) {
	vm := *launcher
	if vm == "" {
		vm = filepath.Join(t.TempDir(), "cortado")
		t.Setenv("CGO_ENABLED", "0")
		mustRun(t, exec.Command("go", "build", "-trimpath", "-o", vm, "../../cmd/cortado"))
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("GOGC", "800")
	common := " -XX:CompileCommand=dontinline,Statics::*"
	if *verify {
		common += " -XX:+VerifyJIT"
	}
	for from, end := *first, *first+*programs; from < end; from += batchSize {
		t.Run(fmt.Sprint(from), func(t *testing.T) {
			folder := cmp.Or(*keep, t.TempDir())
			classes := build(t, folder, from, min(end, from+batchSize))
			want := digests(t, vm, reference, folder, classes)
			chosen := modes
			if *rotate {
				chosen = modes[from/batchSize%forcingModes:][:1]
			}
			for _, mode := range chosen {
				t.Run(mode.name, func(t *testing.T) {
					for i, got := range digests(t, vm, mode.flags+common, folder, classes) {
						if got != want[i] && got != "" {
							t.Errorf("under %s: %s, but interpreted: %s", mode.flags, got, want[i])
						}
					}
				})
			}
		})
	}
}

func TestASeedAlwaysGivesTheSameProgram(t *testing.T) {
	one, _ := Bytecode("C", 7)
	again, _ := Bytecode("C", 7)
	if source := Source("C", 7); source != Source("C", 7) || source == Source("C", 8) || !bytes.Equal(one, again) {
		t.Error("programs do not follow their seeds")
	}
}
