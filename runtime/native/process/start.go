// Package process holds the natives by which java.lang starts processes and asks about them.
package process

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

var bytesArray = thread.Class{Name: "[[B"}

//cortado:native java/lang/ProcessImpl.init()V
//cortado:native java/lang/ProcessHandleImpl.initNative()V
//cortado:native java/lang/ProcessHandleImpl$Info.initIDs()V
func nothingToPrepare() {}

// environment returns names and values in turn.
//
//cortado:native java/lang/ProcessEnvironment.environ()[[B
func environment(t *thread.Thread) *layout.Object {
	var parts []string
	for _, variable := range os.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			parts = append(parts, name, value)
		}
	}
	return t.NewFilledArray(bytesArray.Get(t), len(parts), func(i int) *layout.Object { return t.NewBytes([]byte(parts[i])) })
}

// A command is a process to start.
type command struct {
	arguments, environment []string
	folder                 string
	// streams are the child's standard streams, or posix.Closed where a pipe is wanted.
	streams     [3]posix.FD
	mergeErrors bool
}

// cStrings splits a block of NUL-terminated strings.
func cStrings(block *layout.Object, count int) []string {
	if count == 0 {
		return []string{}
	}
	return strings.SplitN(string(layout.Elements[byte](block)), "\x00", count+1)[:count]
}

// The launch mechanism and its helper are not used: Go starts a process with vfork.
//
//cortado:native java/lang/ProcessImpl.forkAndExec(I[B[B[BI[BI[B[IZ)I
func forkAndExec(t *thread.Thread, _ int, _, program, arguments *layout.Object, argumentCount int,
	variables *layout.Object, variableCount int, folder *layout.Object, streams thread.Handle, mergeErrors bool,
) int {
	c := command{arguments: append(cStrings(program, 1), cStrings(arguments, argumentCount)...), mergeErrors: mergeErrors}
	if c.environment = os.Environ(); variables != nil {
		c.environment = cStrings(variables, variableCount)
	}
	if folder != nil {
		c.folder = cStrings(folder, 1)[0]
	}
	for i, fd := range layout.Elements[int32](streams.Get()) {
		c.streams[i] = posix.FD(fd)
	}
	var pipes [3]posix.FD
	pid, err := posix.Get(t, func() (pid int, err error) {
		pid, pipes, err = c.start()
		return pid, err
	})
	if err != nil {
		t.Throwf(posix.IOException, t.VM.Release.ExecFailure, posix.Errno(err), posix.Text(err))
	}
	for i, fd := range pipes {
		layout.Elements[int32](streams.Get())[i] = int32(fd)
	}
	return pid
}

// start returns our ends of the pipes that it made, and posix.Closed for the other streams.
func (c *command) start() (pid int, ours [3]posix.FD, err error) {
	ours = [3]posix.FD{posix.Closed, posix.Closed, posix.Closed}
	files := make([]uintptr, len(c.streams))
	for i, fd := range c.streams {
		if fd == posix.Closed && err == nil {
			var ends [2]posix.FD
			if err = unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
				break
			}
			if ours[i], fd = ends[0], ends[1]; i == unix.Stdin {
				ours[i], fd = fd, ours[i]
			}
			defer unix.Close(fd)
		}
		files[i] = uintptr(fd)
	}
	if c.mergeErrors {
		files[unix.Stderr] = files[unix.Stdout]
	}
	if err == nil {
		pid, err = c.execute(files)
	}
	for _, fd := range ours {
		if err != nil && fd != posix.Closed {
			unix.Close(fd)
		}
	}
	return pid, ours, err
}

func (c *command) execute(files []uintptr) (int, error) {
	path, err := c.find()
	if err != nil {
		return 0, err
	}
	// What was inherited, or opened by C code, is kept from the child too. Before Linux 5.11 it is not.
	_ = unix.CloseRange(uint(len(files)), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	attributes := &syscall.ProcAttr{Dir: c.folder, Env: c.environment, Files: files}
	pid, err := syscall.ForkExec(path, c.arguments, attributes)
	if posix.Errno(err) == unix.ENOEXEC { // a script without #!
		return syscall.ForkExec("/bin/sh", slices.Concat([]string{"/bin/sh", path}, c.arguments[1:]), attributes)
	}
	return pid, err
}

// find looks for the program on this process's PATH, not the child's, but from the child's folder.
func (c *command) find() (string, error) {
	name, failure := c.arguments[0], unix.ENOENT
	if strings.Contains(name, "/") || name == "" {
		return name, nil
	}
	search, ok := os.LookupEnv("PATH")
	if !ok {
		search = ":/bin:/usr/bin"
	}
	for folder := range strings.SplitSeq(search, ":") {
		path := cmp.Or(folder, ".") + "/" + name
		seen := path
		if path[0] != '/' {
			seen = cmp.Or(c.folder, ".") + "/" + path
		}
		if info, err := os.Stat(seen); err == nil && !info.IsDir() && unix.Access(seen, unix.X_OK) == nil {
			return path, nil
		} else if err == nil || os.IsPermission(err) {
			failure = unix.EACCES
		}
	}
	return "", failure
}
