// Cortado-bench compares cortado's interpreter and JIT with HotSpot, and sweeps the VM's flags; see docs/experiments.md.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"cortado/bench"
	"cortado/runtime/classpath"
)

//go:embed help.txt
var help string

const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) (status int) {
	c, err := parse(arguments)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, help)
		return 0
	} else if err != nil {
		fmt.Fprintf(stderr, "cortado-bench: %v\nRun cortado-bench --help for the usage.\n", err)
		return statusUsage
	}
	report, err := c.experiment(ctx, stderr)
	if err == nil && len(report.Groups) > 0 {
		err = errors.Join(report.WriteText(stdout), c.save(report, stdout))
	}
	switch {
	case ctx.Err() != nil && (err == nil || report == nil):
		return statusInterrupted
	case err != nil:
		fmt.Fprintln(stderr, "cortado-bench:", err)
		return statusFailed
	case report.Failed():
		return statusFailed
	}
	return 0
}

func (c *command) experiment(ctx context.Context, progress io.Writer) (*bench.Report, error) {
	jdk, err := classpath.FindJDK(c.jdk)
	if err != nil {
		return nil, err
	}
	if c.out != "" { // before the runs, so that their results cannot be lost
		if err := os.MkdirAll(c.out, 0o777); err != nil {
			return nil, err
		}
	}
	e := bench.Experiment{Rounds: c.runs, Timeout: c.timeout, IgnoreOutput: c.ignoreOutput, Progress: progress}
	if err := c.chooseSettings(&e, jdk); err != nil {
		return nil, err
	}
	if e.Folder, err = os.MkdirTemp("", "cortado-bench-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(e.Folder)
	if e.Programs, err = c.programs(ctx, bench.Workshop{Javac: filepath.Join(jdk.Home, "bin", "javac"), Folder: e.Folder}); err != nil {
		return nil, err
	}
	return e.Run(ctx)
}

func (c *command) chooseSettings(e *bench.Experiment, jdk *classpath.JDK) (err error) {
	vm := c.vm
	if self, err := os.Executable(); vm == "" && err == nil {
		vm, _ = exec.LookPath(filepath.Join(filepath.Dir(self), "cortado"))
	}
	if vm, err = exec.LookPath(cmp.Or(vm, "cortado")); err != nil {
		return fmt.Errorf("cannot find cortado; name it with --vm: %w", err)
	}
	cortado := []string{vm, "--jdk=" + jdk.Home}
	switch hotSpot := []string{cmp.Or(c.hotSpot, filepath.Join(jdk.Home, "bin", "java"))}; c.verb {
	case verbSweep:
		e.Flag, e.Settings, err = bench.Sweep(c.swept, cortado)
	case verbCollectors:
		e.Settings = bench.Collectors(cortado, hotSpot)
	default:
		e.Settings, err = bench.Comparison(strings.Split(c.settings, ","), cortado, hotSpot)
	}
	return err
}

func (c *command) programs(ctx context.Context, workshop bench.Workshop) (_ []bench.Program, err error) {
	if c.program == nil && c.verb == verbCollectors {
		return workshop.Loads(ctx, c.only, c.iterations, c.scale)
	}
	if c.program == nil {
		return workshop.Kernels(ctx, c.only, c.iterations, c.scale)
	}
	program := bench.NewProgram(c.program)
	if c.repeat > 1 {
		program, err = workshop.Repeated(ctx, program, c.repeat)
	}
	return []bench.Program{program}, err
}

func (c *command) save(report *bench.Report, stdout io.Writer) error {
	folder := c.out
	if folder == "" && c.verb == verbDemo {
		return nil
	}
	for stamp := time.Now(); folder == ""; stamp = stamp.Add(time.Second) {
		name := stamp.Format("cortado-bench-20060102-150405")
		if err := os.Mkdir(name, 0o777); err == nil {
			folder = name
		} else if !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	if err := report.Save(folder); err != nil {
		return err
	}
	_, err := fmt.Fprintf(stdout, "Plots: %s (JSON, CSV and benchstat files lie beside it)\n", filepath.Join(folder, bench.PageName))
	return err
}
