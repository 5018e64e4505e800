package process

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// An id is a process ID.
type id int64

const (
	noProcess = -1
	notAChild = -2 // ProcessHandleImpl.NOT_A_CHILD
	anyStart  = 0  // ProcessHandleImpl.STARTTIME_ANY

	tick = time.Second / 100 // the unit of the times in /proc
)

// childInfo is siginfo_t as waitid fills it.
type childInfo struct {
	_, _, code, _ int32
	_, _, status  int32
	_             [100]byte
}

// exitedByItself is CLD_EXITED.
const exitedByItself = 1

// waitForExit returns the exit status, which for a signal is 128 plus its number, as in a shell.
//
//cortado:native java/lang/ProcessHandleImpl.waitForProcessExit0(JZ)I
func waitForExit(t *thread.Thread, pid id, reap bool) int32 {
	flags := uintptr(unix.WEXITED)
	if !reap {
		flags |= unix.WNOWAIT
	}
	for {
		var info childInfo
		_, err := posix.Wait(t, unix.SYS_WAITID, unix.P_PID, uintptr(pid), uintptr(unsafe.Pointer(&info)), flags)
		switch errno := posix.Errno(err); {
		case errno == unix.EINTR:
		case errno == unix.ECHILD:
			return notAChild
		case errno != 0:
			return noProcess
		case info.code == exitedByItself:
			return info.status
		default:
			return 0x80 + info.status
		}
	}
}

// A state is what /proc/PID/stat says.
type state struct {
	parent  id
	started int64 // milliseconds since 1970
	used    time.Duration
}

func (pid id) file(name string) string { return "/proc/" + strconv.Itoa(int(pid)) + "/" + name }

// bootTime is read once, since it follows the clock and a process is known by its start time.
type bootTime struct {
	sync.Once
	millis int64
}

func stateOf(t *thread.Thread, pid id) (state, bool) {
	boot := thread.State[bootTime](t.VM)
	boot.Do(func() {
		text, _ := os.ReadFile("/proc/stat")
		_, rest, _ := strings.Cut(string(text), "\nbtime ")
		line, _, _ := strings.Cut(rest, "\n")
		seconds, _ := strconv.ParseInt(line, 10, 64)
		boot.millis = seconds * 1000
	})
	text, _ := os.ReadFile(pid.file("stat")) // absent if there is no such process
	return parseState(string(text), boot.millis)
}

func parseState(text string, boot int64) (state, bool) {
	const first, parent, userTime, systemTime, startTime = 3, 4, 14, 15, 22 // as proc(5) numbers the fields
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= startTime-first {
		return state{}, false
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field-first], 10, 64)
		return n
	}
	return state{id(number(parent)), boot + number(startTime)*tick.Milliseconds(), time.Duration(number(userTime)+number(systemTime)) * tick}, true
}

//cortado:native java/lang/ProcessHandleImpl.getCurrentPid0()J
func currentID() id { return id(os.Getpid()) }

//cortado:native java/lang/ProcessHandleImpl.isAlive0(J)J
func startTime(t *thread.Thread, pid id) int64 {
	if s, ok := stateOf(t, pid); ok {
		return s.started
	}
	return noProcess
}

// find returns the state of a process, unless its ID has since been given to another.
func find(t *thread.Thread, pid id, started int64) (state, bool) {
	s, ok := stateOf(t, pid)
	return s, ok && (started == anyStart || started == s.started)
}

//cortado:native java/lang/ProcessHandleImpl.parent0(JJ)J
func parentOf(t *thread.Thread, pid id, started int64) id {
	if s, ok := find(t, pid, started); ok {
		return s.parent
	}
	return noProcess
}

//cortado:native java/lang/ProcessHandleImpl.destroy0(JJZ)Z
func destroy(t *thread.Thread, pid id, started int64, forcibly bool) bool {
	signal := unix.SIGTERM
	if forcibly {
		signal = unix.SIGKILL
	}
	_, ok := find(t, pid, started)
	return ok && unix.Kill(int(pid), signal) == nil
}

// listChildren lists every process for parent 0. It returns how many there are, even if the arrays are too short.
//
//cortado:native java/lang/ProcessHandleImpl.getProcessPids0(J[J[J[J)I
func listChildren(t *thread.Thread, parent id, ids, parents, starts thread.Handle) (count int) {
	names, err := posix.ListDirectory("/proc")
	posix.Check(t, "java/lang/RuntimeException", err)
	store := func(array thread.Handle, value int64) {
		if array.Get() != nil && count < array.Get().Len() {
			layout.Elements[int64](array.Get())[count] = value
		}
	}
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if t.Poll(); err != nil {
			continue
		}
		if s, ok := stateOf(t, id(pid)); ok && (parent == 0 || s.parent == parent) {
			store(ids, int64(pid))
			store(parents, int64(s.parent))
			store(starts, s.started)
			count++
		}
	}
	return count
}

const infoClass = "java/lang/ProcessHandleImpl$Info"

var (
	infoCommand   = thread.RefField{Class: infoClass, Name: "command"}
	infoArguments = thread.RefField{Class: infoClass, Name: "arguments"}
	infoUser      = thread.RefField{Class: infoClass, Name: "user"}
	infoStartTime = thread.Field[int64]{Class: infoClass, Name: "startTime"}
	infoTotalTime = thread.Field[int64]{Class: infoClass, Name: "totalTime"}
)

// describe fills in as much as the system lets us know.
//
//cortado:native java/lang/ProcessHandleImpl$Info.info0(J)V
func describe(t *thread.Thread, this thread.Handle, pid id) {
	set := func(field *thread.RefField, value *layout.Object) { field.Set(t, this.Get(), value) }
	if s, ok := stateOf(t, pid); ok {
		infoStartTime.Set(t, this.Get(), s.started)
		infoTotalTime.Set(t, this.Get(), s.used.Nanoseconds())
	}
	var stat unix.Stat_t
	if unix.Stat(pid.file(""), &stat) == nil {
		if user, err := posix.Get(t, func() (libc.Account, error) { return libc.UserByID(stat.Uid) }); err == nil {
			set(&infoUser, posix.Decode(t, user.Name))
		}
	}
	program, _ := os.Readlink(pid.file("exe"))
	text, _ := os.ReadFile(pid.file("cmdline"))
	words := strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
	if program = cmp.Or(program, words[0]); program != "" {
		set(&infoCommand, posix.Decode(t, program))
		set(&infoArguments, posix.DecodeAll(t, words[1:]))
	}
}
