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
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := host.within(root); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
