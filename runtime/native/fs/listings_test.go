package fs

import (
	"slices"
	"testing"
)

func TestMountTable(t *testing.T) {
	table := mountTable{rest: "# comment a b c\n\n/dev/sda1 /media/my\\040disk\text4 rw,noatime 0 0\n"}
	if got := table.nextEntry(); !slices.Equal(got, []string{"/dev/sda1", "/media/my disk", "ext4", "rw,noatime"}) {
		t.Errorf("got %q", got)
	}
	if got := table.nextEntry(); got != nil {
		t.Errorf("got %q after the end", got)
	}
}
