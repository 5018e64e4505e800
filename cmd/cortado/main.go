// Cortado runs Java programs. It takes the command line of the java launcher; see docs/options.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"cortado/runtime/cache"
	"cortado/runtime/options"
	"cortado/runtime/vm"
)

func main() {
	status, err := run(os.Args)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func run(command []string) (status int, err error) {
	l := newLauncher(os.LookupEnv, os.Stderr)
	l.options.Launcher, _ = os.Executable() // without it there is no cache, and no home of our own
	l.home = ownHome(l.options.Launcher)
	if err := l.read(command); err != nil {
		return 1, err
	}
	o := l.options
	if l.action == showHelp {
		fmt.Fprint(os.Stdout, help)
		return 0, nil
	}
	if o.Bool(options.PrintFlagsFinal) {
		o.PrintFlags(os.Stdout)
	}
	if l.action == runJava && o.Launch.Mode == options.LaunchNothing && len(o.Launch.Queries) == 0 && !l.validateModules {
		return 1, errors.New(usage + "Run cortado --help for the options.")
	}
	switch l.action {
	case makeHome:
		return 0, makeHomeFor(l.newHome, o.JDK)
	case buildCache:
		return 0, vm.BuildImage(o)
	case showCache:
		return 0, withCache(cache.Folder.Describe)
	case clearCache:
		return 0, withCache(cache.Folder.Clear)
	default:
		return vm.Main(o)
	}
}

func withCache(action func(cache.Folder, io.Writer) error) error {
	folder, err := cache.UserFolder()
	if err != nil {
		return err
	}
	return action(folder, os.Stdout)
}
