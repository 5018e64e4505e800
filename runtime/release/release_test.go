package release

import (
	"slices"
	"testing"
)

func TestFormerKeys(t *testing.T) {
	for key, want := range map[string][]string{
		"java/lang/Object.wait0(J)V":                   {"java/lang/Object.wait(J)V"},
		"java/lang/Thread.getAllThreads()V":            {"java/lang/Thread.getThreads()V"},
		"sun/nio/ch/UnixFileDispatcherImpl.size0(I)J":  {"sun/nio/ch/FileDispatcherImpl.size0(I)J"},
		"sun/nio/ch/UnixFileDispatcherImpl.unmap0(J)I": {"sun/nio/ch/FileChannelImpl.unmap0(J)I"},
		"java/lang/Object.notify()V":                   nil,
	} {
		if got := slices.Collect(Of(25).FormerKeys(key)); !slices.Equal(got, want) {
			t.Errorf("%s was %v, want %v", key, got, want)
		}
		if got := slices.Collect(Of(17).FormerKeys(key)); got != nil {
			t.Errorf("%s is renamed in the oldest release: %v", key, got)
		}
	}
	if Of(11) != nil {
		t.Error("release 11 is supported")
	}
}
