// Package machine says how much memory, and how many CPUs and threads, the process may use, within its control group's limits.
package machine

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Resources is what a process may use.
type Resources struct {
	Memory     uintptr // in bytes
	Processors int
}

// Host returns the machine's memory and the CPUs that the process may run on.
func Host() Resources {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only for a bad pointer
	return Resources{uintptr(info.Totalram) * uintptr(info.Unit), runtime.NumCPU()}
}

// Container returns [Host] within the limits of the process's control groups.
func Container() Resources { return Host().within(files{os.DirFS("/")}) }

// files is the kernel's file systems.
type files struct{ root fs.FS }

// read returns a file's text, or nothing for a missing file, which sets no limit.
func (f files) read(folder, name string) string {
	text, _ := fs.ReadFile(f.root, path.Join(folder, name))
	return strings.TrimSpace(string(text))
}

// groups yields the controllers and the folder of each of the process's control groups, of version 1 or 2, and of
// their ancestors. In a container only the topmost may exist.
func (f files) groups(yield func(controllers, folder string) bool) {
	for line := range strings.Lines(f.read("proc/self", "cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			if !yield(controllers, path.Join("sys/fs/cgroup", controllers, group)) {
				return
			}
			if group == "/" {
				break
			}
		}
	}
}

func (r Resources) within(f files) Resources {
	for controllers, folder := range f.groups {
		switch {
		case controllers == "":
			r.limitMemory(f.read(folder, "memory.max"))
			quota, period, _ := strings.Cut(f.read(folder, "cpu.max"), " ")
			r.limitProcessors(quota, period)
		case strings.Contains(controllers, "memory"):
			r.limitMemory(f.read(folder, "memory.limit_in_bytes"))
		case strings.Contains(","+controllers+",", ",cpu,"):
			r.limitProcessors(f.read(folder, "cpu.cfs_quota_us"), f.read(folder, "cpu.cfs_period_us"))
		}
	}
	return r
}

func (r *Resources) limitMemory(text string) {
	if limit, err := strconv.ParseUint(text, 10, 64); err == nil {
		r.Memory = min(r.Memory, uintptr(limit))
	}
}

func (r *Resources) limitProcessors(quotaText, periodText string) {
	quota, _ := strconv.Atoi(quotaText) // "max" and -1 mean no limit
	period, _ := strconv.Atoi(periodText)
	if quota > 0 && period > 0 {
		r.Processors = min(r.Processors, int(math.Ceil(float64(quota)/float64(period))))
	}
}
