// Cortado runs Java programs. It takes the command line of the java launcher; see docs/options.md.
package main

import (
	"errors"
	"fmt"
	"os"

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
	l.home = ownHome()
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
	if l.action == makeHome {
		return 0, makeHomeFor(l.newHome, o.JDK)
	}
	return vm.Main(o)
}
