package management

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/machine"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// A process counts as being in a container if its control groups limit its memory or its processors.
//
//cortado:native jdk/internal/platform/CgroupMetrics.isContainerized0()Z
func isContainerized(t *thread.Thread) bool {
	return respectsContainer(t) && machine.Container() != machine.Host()
}

//cortado:native jdk/internal/platform/CgroupMetrics.isUseContainerSupport()Z
func respectsContainer(t *thread.Thread) bool { return t.VM.Options.Bool(options.UseContainerSupport) }

func systemMemory(size func(*unix.Sysinfo_t) uint64) int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only for a bad pointer
	return int64(size(&info) * uint64(info.Unit))
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getTotalMemorySize0()J
//cortado:native jdk/internal/platform/CgroupMetrics.getTotalMemorySize0()J
func totalMemory() int64 { return systemMemory(func(i *unix.Sysinfo_t) uint64 { return i.Totalram }) }

//cortado:native com/sun/management/internal/OperatingSystemImpl.getFreeMemorySize0()J
func freeMemory() int64 { return systemMemory(func(i *unix.Sysinfo_t) uint64 { return i.Freeram }) }

//cortado:native com/sun/management/internal/OperatingSystemImpl.getTotalSwapSpaceSize0()J
//cortado:native jdk/internal/platform/CgroupMetrics.getTotalSwapSize0()J
func totalSwap() int64 { return systemMemory(func(i *unix.Sysinfo_t) uint64 { return i.Totalswap }) }

//cortado:native com/sun/management/internal/OperatingSystemImpl.getFreeSwapSpaceSize0()J
func freeSwap() int64 { return systemMemory(func(i *unix.Sysinfo_t) uint64 { return i.Freeswap }) }

func readProc(t *thread.Thread, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Throw("java/lang/InternalError", err.Error())
	}
	return string(text)
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getCommittedVirtualMemorySize0()J
func virtualMemory(t *thread.Thread) int64 {
	size, _, _ := strings.Cut(readProc(t, "/proc/self/statm"), " ")
	pages, _ := strconv.ParseInt(size, 10, 64)
	return pages * int64(os.Getpagesize())
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getMaxFileDescriptorCount0()J
func descriptorLimit() int64 {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // the resource exists
	return int64(limit.Cur)
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getOpenFileDescriptorCount0()J
func openDescriptors(t *thread.Thread) int64 {
	entries, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Throw("java/lang/InternalError", err.Error())
	}
	return int64(len(entries) - 1) // one was the folder's own
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getProcessCpuTime0()J
func processTime() int64 { return int64(thread.ProcessTime()) }

// tick is the unit of /proc/stat.
const tick = 10 * time.Millisecond

// cpuTimes is the time that has passed on one CPU, or on all, and how much of it was used.
type cpuTimes struct{ total, busy time.Duration }

// readCPUs returns the times of all CPUs together, and then of each that is online.
func readCPUs(t *thread.Thread) (cpus []cpuTimes) {
	const idle, waiting, columns = 3, 4, 8 // the rest are counted in the first two as well
	for line := range strings.Lines(readProc(t, "/proc/stat")) {
		if !strings.HasPrefix(line, "cpu") {
			continue
		}
		var times cpuTimes
		for i, field := range strings.Fields(line)[1:][:columns] {
			ticks, _ := strconv.Atoi(field)
			if times.total += time.Duration(ticks) * tick; i != idle && i != waiting {
				times.busy += time.Duration(ticks) * tick
			}
		}
		cpus = append(cpus, times)
	}
	return cpus
}

// loads remembers the last reading of each load, since a load is over the time since it was last asked for.
type loads struct {
	lock sync.Mutex
	last map[int]cpuTimes // by index in readCPUs, or ownLoad
}

const ownLoad = -1

func load(t *thread.Thread, which int, now cpuTimes) float64 {
	l := thread.State[loads](t.VM)
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.last == nil {
		l.last = map[int]cpuTimes{}
	}
	before := l.last[which]
	if now.total <= before.total {
		return 0
	}
	l.last[which] = now
	return min(max(float64(now.busy-before.busy)/float64(now.total-before.total), 0), 1)
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.initialize0()V
func startMeasuringLoad(t *thread.Thread) {
	t.Try(func() { // a system without /proc has its error when a load is asked for
		processLoad(t)
		systemLoad(t)
	})
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getProcessCpuLoad0()D
func processLoad(t *thread.Thread) float64 {
	return load(t, ownLoad, cpuTimes{readCPUs(t)[0].total, thread.ProcessTime()})
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getCpuLoad0()D
func systemLoad(t *thread.Thread) float64 { return load(t, 0, readCPUs(t)[0]) }

//cortado:native com/sun/management/internal/OperatingSystemImpl.getSingleCpuLoad0(I)D
func singleLoad(t *thread.Thread, cpu int32) float64 {
	if cpus, i := readCPUs(t), int(cpu)+1; i > 0 && i < len(cpus) {
		return load(t, i, cpus[i])
	}
	return -1
}

//cortado:native com/sun/management/internal/OperatingSystemImpl.getHostConfiguredCpuCount0()I
//cortado:native com/sun/management/internal/OperatingSystemImpl.getHostOnlineCpuCount0()I
func hostCPUs(t *thread.Thread) int32 { return int32(len(readCPUs(t)) - 1) }

//cortado:native com/sun/management/internal/OperatingSystemImpl.getHostTotalCpuTicks0()J
func hostTime(t *thread.Thread) int64 { return int64(readCPUs(t)[0].total) }
