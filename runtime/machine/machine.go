// Package machine says how much memory and how many CPUs the process may use, within its control group's limits.
package machine

import (
	"io/fs"
	"iter"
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
func Container() Resources { return Host().within(os.DirFS("/")) }

// within applies the limits of control groups, of version 1 or 2, as they are found under a root directory.
func (r Resources) within(root fs.FS) Resources {
	read := func(folder, name string) string {
		text, _ := fs.ReadFile(root, path.Join(folder, name)) // a missing file sets no limit
		return strings.TrimSpace(string(text))
	}
	for line := range strings.Lines(read("proc/self", "cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		for folder := range folders(controllers, group) {
			switch {
			case controllers == "":
				r.limitMemory(read(folder, "memory.max"))
				quota, period, _ := strings.Cut(read(folder, "cpu.max"), " ")
				r.limitProcessors(quota, period)
			case strings.Contains(controllers, "memory"):
				r.limitMemory(read(folder, "memory.limit_in_bytes"))
			case strings.Contains(","+controllers+",", ",cpu,"):
				r.limitProcessors(read(folder, "cpu.cfs_quota_us"), read(folder, "cpu.cfs_period_us"))
			}
		}
	}
	return r
}

// folders yields a group's folder and those of its ancestors. In a container only the topmost may exist.
func folders(controllers, group string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for group = path.Clean("/" + group); yield(path.Join("sys/fs/cgroup", controllers, group)) && group != "/"; {
			group = path.Dir(group)
		}
	}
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
