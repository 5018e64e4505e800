// Package test runs the launcher on Java programs, and checks the rules that span packages.
//
// A case is testdata/Name.java, with class Name in the default package, and testdata/Name.out, its
// expected standard output. Every case runs in each of the VM's modes. Comment lines at the start of
// a line adjust that:
//
//	// run: -Xss256k {main} 10   the launcher's arguments; several lines give several runs, whose outputs are joined
//	// status: 3                 the exit status, if not 0
//	// modes: interpreter jit    only these modes
//	// setup: gcc -shared ...    a shell line, run once in the folder of compiled classes
//	// releases: all             also run on each later JDK that is installed
//	// env: NAME=value           an environment variable
//
// {main} stands for "-cp {classes} Name", {classes} for the folder of compiled classes, {here} for
// testdata, {jdk} for the JDK and {release} for its number. Each run starts in an empty folder. The cases in
// testdata/java21 and testdata/java25 run on that release and later ones.
//
//	go test ./test -run 'Programs/Name/jit'    one case in one mode
//	go test ./test -run Programs/Name -record  write Name.out from the JDK's own java
package test
