package bench

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:embed kernels/*.java loads/*.java Repeat.java
var sources embed.FS

// A Program is what follows the VM's name and flags on a command line.
type Program struct {
	Name      string
	Arguments []string
}

// takesValue lists the launcher's options whose value is the next argument.
var takesValue = []string{
	"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules", "--limit-modules",
	"--add-opens", "--add-exports", "--add-reads", "--patch-module", "--enable-native-access", "--source",
}

// mainIndex returns which argument names the class, jar, module or source file to run, or -1.
func mainIndex(arguments []string) int {
	for i := 0; i < len(arguments); i++ {
		if slices.Contains(takesValue, arguments[i]) {
			i++
		} else if !strings.HasPrefix(arguments[i], "-") && !strings.HasPrefix(arguments[i], "@") {
			return i
		}
	}
	return -1
}

// NewProgram returns the program that a java command line runs.
func NewProgram(arguments []string) Program {
	if main := mainIndex(arguments); main >= 0 {
		return Program{filepath.Base(arguments[main]), arguments}
	}
	return Program{strings.Join(arguments, " "), arguments}
}

// A Workshop compiles the Java sources that come with the package.
type Workshop struct {
	Javac  string
	Folder string // for the sources and their classes
}

func (w Workshop) compile(ctx context.Context, files ...string) error {
	arguments := []string{"-encoding", "UTF-8", "-d", w.Folder}
	for _, file := range files {
		path := filepath.Join(w.Folder, filepath.Base(file))
		text, err := sources.ReadFile(file)
		if err = errors.Join(err, os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
		arguments = append(arguments, path)
	}
	if output, err := exec.CommandContext(ctx, w.Javac, arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot compile with %s: %w\n%s", w.Javac, err, output)
	}
	return nil
}

// Kernels compiles the project's kernels whose names match, and returns them as programs.
func (w Workshop) Kernels(ctx context.Context, only *regexp.Regexp, iterations, scale int) ([]Program, error) {
	return w.suite(ctx, "kernels/*.java", only, iterations, scale)
}

// suite compiles the programs in some files whose names match, with the files that they need.
func (w Workshop) suite(ctx context.Context, pattern string, only *regexp.Regexp, iterations, scale int, files ...string) ([]Program, error) {
	all, err := fs.Glob(sources, pattern)
	if err != nil {
		return nil, err
	}
	var names []string
	var programs []Program
	for _, file := range all {
		name := strings.TrimSuffix(filepath.Base(file), ".java")
		if names = append(names, name); only.MatchString(name) {
			files = append(files, file)
			programs = append(programs, Program{name, []string{"-cp", w.Folder, name, strconv.Itoa(iterations), strconv.Itoa(scale)}})
		}
	}
	if programs == nil {
		return nil, fmt.Errorf("no kernel matches %q; there are %s", only, strings.Join(names, ", "))
	}
	return programs, w.compile(ctx, files...)
}

// Repeated returns a program that calls the main method of p count times in one VM, and reports each call as an iteration.
func (w Workshop) Repeated(ctx context.Context, p Program, count int) (Program, error) {
	main := mainIndex(p.Arguments)
	if main < 0 || strings.HasSuffix(p.Arguments[main], ".java") || slices.ContainsFunc(p.Arguments[:main], hidesClassPath) {
		return p, errors.New("--repeat needs a main class or -jar, given without argument files")
	}
	var options []string
	target, classPath := p.Arguments[main], cmp.Or(os.Getenv("CLASSPATH"), ".")
	for i := 0; i < main; i++ {
		switch option := p.Arguments[i]; option {
		case "-cp", "-classpath", "--class-path":
			i++
			classPath = p.Arguments[i]
		case "-jar":
			target = "jar:" + p.Arguments[main]
		default:
			if path, ok := strings.CutPrefix(option, "--class-path="); ok {
				classPath = path
			} else {
				options = append(options, option)
			}
		}
	}
	if target != p.Arguments[main] {
		classPath = p.Arguments[main]
	}
	driver := []string{"-cp", classPath + ":" + w.Folder, "cortado.bench.Repeat", strconv.Itoa(count), target}
	return Program{p.Name, slices.Concat(options, driver, p.Arguments[main+1:])}, w.compile(ctx, "Repeat.java")
}

func hidesClassPath(option string) bool {
	return option == "-m" || option == "--module" || strings.HasPrefix(option, "--module=") || strings.HasPrefix(option, "@")
}
