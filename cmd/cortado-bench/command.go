package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"cortado/bench"
)

// A command is the parsed command line.
type command struct {
	verb    string
	swept   string   // the flag with its values
	program []string // nil for the kernels

	runs, repeat, iterations, scale int
	timeout                         time.Duration
	ignoreOutput                    bool
	only                            *regexp.Regexp
	out, settings, vm, hotSpot, jdk string
}

const (
	verbCompare    = "compare"
	verbSweep      = "sweep"
	verbCollectors = "collectors"
	verbDemo       = "demo"
)

func parse(arguments []string) (*command, error) {
	if len(arguments) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, arguments[0]) {
		return nil, flag.ErrHelp
	}
	c, options := &command{verb: arguments[0]}, slices.Clone(arguments[1:])
	if at := slices.Index(options, "--"); at >= 0 {
		if options, c.program = options[:at], options[at+1:]; len(c.program) == 0 {
			return nil, errors.New("no program follows --")
		}
	}
	switch c.verb {
	case verbCompare, verbCollectors:
	case verbDemo:
		options = append([]string{"--only=CoreReversi", "--iterations=6", "--runs=1", "--settings=" + bench.Interpreter + "," + bench.Cold}, options...)
	case verbSweep:
		at := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, "-X") || strings.HasPrefix(option, "-D") })
		if at < 0 {
			return nil, errors.New("sweep needs a flag and its values, such as -XX:CompileThreshold=1,100,10000")
		}
		c.swept = options[at]
		options = slices.Delete(options, at, at+1)
	default:
		return nil, fmt.Errorf("there is no command %q", c.verb)
	}
	return c, c.parseOptions(options)
}

func (c *command) parseOptions(options []string) error {
	flags := flag.NewFlagSet(c.verb, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	defaultRuns := 6
	if c.program == nil {
		defaultRuns, c.only = 1, regexp.MustCompile("")
		flags.TextVar(c.only, "only", c.only, "")
		flags.IntVar(&c.iterations, "iterations", 10, "")
		flags.IntVar(&c.scale, "scale", 1, "")
	} else {
		flags.IntVar(&c.repeat, "repeat", 1, "")
	}
	if c.verb != verbSweep {
		flags.StringVar(&c.settings, "settings", strings.Join([]string{bench.Interpreter, bench.Cold, bench.Warm, bench.HotSpot}, ","), "")
		flags.StringVar(&c.hotSpot, "hotspot", "", "")
	}
	flags.IntVar(&c.runs, "runs", defaultRuns, "")
	flags.DurationVar(&c.timeout, "timeout", 10*time.Minute, "")
	flags.BoolVar(&c.ignoreOutput, "ignore-output", false, "")
	flags.StringVar(&c.out, "out", "", "")
	flags.StringVar(&c.vm, "vm", "", "")
	flags.StringVar(&c.jdk, "jdk", "", "")
	err := flags.Parse(options)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return err
	case err != nil && c.program == nil:
		return fmt.Errorf("%w (a program and its VM options go after --)", err)
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected %q (a program and its VM options go after --)", flags.Arg(0))
	case c.runs < 1 || c.timeout <= 0 || c.program != nil && c.repeat < 1 || c.program == nil && min(c.iterations, c.scale) < 1:
		return errors.New("counts and times must be positive")
	}
	return nil
}
