package machine

import (
	"testing"
	"testing/fstest"
)

func TestControlGroupLimits(t *testing.T) {
	host := Resources{Memory: 8 << 30, Processors: 16}
	for name, c := range map[string]struct {
		files map[string]string
		want  Resources
	}{
		"none": {nil, host},
		"version 2, limited by a parent": {map[string]string{
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/b/cpu.max":    "250000 100000\n",
			"sys/fs/cgroup/a/memory.max":   "1048576\n",
			"sys/fs/cgroup/cpu.max":        "max 100000\n",
		}, Resources{1 << 20, 3}},
		"version 1, in a container": {map[string]string{
			"proc/self/cgroup":                            "4:memory:/docker/x\n3:cpu,cpuacct:/docker/x\n2:cpuset:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":  "2097152\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "50000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
		}, Resources{2 << 20, 1}},
	} {
		if got := host.within(filesOf(c.files)); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func filesOf(texts map[string]string) files {
	root := fstest.MapFS{}
	for path, text := range texts {
		root[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return files{root}
}

func TestTheTightestLimitOnThreadsCounts(t *testing.T) {
	texts := map[string]string{
		"proc/loadavg":     "0.1 0.2 0.3 2/100 555\n",
		"proc/self/cgroup": "0::/a\n", "sys/fs/cgroup/a/pids.current": "30\n",
		"proc/self/status": "Name:\tx\nUid:\t7\t7\nThreads:\t10\n", "proc/12/status": "Name:\tx\nUid:\t7\t7\nThreads:\t4\n",
	}
	for _, limit := range []struct {
		path, text string
		room       int
	}{
		{"proc/sys/kernel/threads-max", "9100\n", 9000},
		{"proc/sys/kernel/pid_max", "5100\n", 5000},
		{"proc/sys/vm/max_map_count", "6060\n", 1000},
		{"sys/fs/cgroup/a/pids.max", "100\n", 70},
	} {
		if texts[limit.path] = limit.text; filesOf(texts).threadRoom() != limit.room {
			t.Errorf("%s: room for %d", limit.path, filesOf(texts).threadRoom())
		}
	}
	if got := filesOf(texts).tasksOf(7); got != 4 {
		t.Errorf("the user has %d threads", got)
	}
}
