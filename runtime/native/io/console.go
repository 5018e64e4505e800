package io

import (
	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// The console has the default encoding.
//
//cortado:native java/io/Console.encoding()Ljava/lang/String;
func consoleEncoding() *layout.Object { return nil }

// terminals has a bit for each standard stream that is a terminal.
//
//cortado:native java/io/Console.ttyStatus()I
func terminals() (bits int) {
	for fd := range unix.Stderr + 1 {
		if _, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil {
			bits |= 1 << fd
		}
	}
	return bits
}

//cortado:native java/io/Console.istty()Z
func isInteractive() bool {
	const both = 1<<0 | 1<<1
	return terminals()&both == both
}

//cortado:native java/io/Console.echo(Z)Z
func setEcho(t *thread.Thread, on bool) bool {
	settings, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
	posix.Check(t, posix.IOException, err)
	was := settings.Lflag&unix.ECHO != 0
	if settings.Lflag &^= unix.ECHO; on {
		settings.Lflag |= unix.ECHO
	}
	posix.Check(t, posix.IOException, unix.IoctlSetTermios(unix.Stdin, unix.TCSETS, settings))
	return was
}
