package machine

import (
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// What one more thread costs, at most: its two stacks, their guards and what Go and the C library keep for it.
const (
	mappingsPerThread  = 6
	addressesPerThread = 16 << 20
)

// ThreadRoom returns about how many more threads the system would let the process make. Go dies when one is refused.
func ThreadRoom() int {
	root := files{os.DirFS("/")}
	room := root.threadRoom()
	if limit := softLimit(unix.RLIMIT_AS); limit < math.MaxInt {
		pages, _, _ := strings.Cut(root.read("proc/self", "statm"), " ")
		room = min(room, (limit-number(pages, 0)*os.Getpagesize()-spareAddresses)/addressesPerThread)
	}
	// Counting the user's threads is slow, and needless if all users together are well within the limit.
	if limit := softLimit(unix.RLIMIT_NPROC); limit-root.allTasks() < min(room, plentyOfRoom) && os.Getuid() != 0 {
		room = min(room, limit-root.tasksOf(os.Getuid()))
	}
	return room
}

const (
	plentyOfRoom   = 1024
	spareAddresses = 1 << 30 // for the C library's arenas, and for Go's heap
)

func softLimit(resource int) int {
	var limit unix.Rlimit
	_ = unix.Getrlimit(resource, &limit) // the resource exists
	return int(min(limit.Cur, math.MaxInt))
}

func number(text string, otherwise int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}

// threadRoom applies the limits of the kernel and of the control groups.
func (f files) threadRoom() int {
	limit := func(folder, name string) int { return number(f.read(folder, name), math.MaxInt32) }
	room := min(limit("proc/sys/kernel", "threads-max"), limit("proc/sys/kernel", "pid_max")) - f.allTasks()
	room = min(room, limit("proc/sys/vm", "max_map_count")/mappingsPerThread-f.status("proc/self", "Threads"))
	for controllers, folder := range f.groups {
		if controllers == "" || controllers == "pids" {
			room = min(room, limit(folder, "pids.max")-number(f.read(folder, "pids.current"), 0))
		}
	}
	return room
}

// allTasks returns how many threads the whole system has.
func (f files) allTasks() int {
	_, rest, _ := strings.Cut(f.read("proc", "loadavg"), "/")
	count, _, _ := strings.Cut(rest, " ")
	return number(count, 0)
}

func (f files) tasksOf(user int) (count int) {
	processes, _ := fs.Glob(f.root, "proc/[0-9]*") // the pattern is well formed
	for _, folder := range processes {
		if f.status(folder, "Uid") == user {
			count += f.status(folder, "Threads")
		}
	}
	return count
}

// status returns the first number on a line of a process's status.
func (f files) status(process, key string) int {
	_, rest, _ := strings.Cut(f.read(process, "status"), "\n"+key+":")
	for field := range strings.FieldsSeq(rest) {
		return number(field, 0)
	}
	return 0
}
