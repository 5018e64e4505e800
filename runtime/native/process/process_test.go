package process

import (
	"io"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/native/posix"
)

func TestStateWithAnAwkwardName(t *testing.T) {
	got, ok := parseState("7 (a) b (c) S 42 1 1 0 -1 0 0 0 0 0 30 20 0 0 20 0 1 0 500 9 9\n", 1000)
	if want := (state{42, 6000, 500 * time.Millisecond}); !ok || got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestScriptWithoutInterpreterLine(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(folder+"/greet", []byte("echo hello $1 >&2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "/absent:")
	c := command{arguments: []string{"greet", "you"}, folder: folder, streams: [3]posix.FD{0, posix.Closed, 2}, mergeErrors: true}
	pid, pipes, err := c.start()
	if err != nil {
		t.Fatal(err)
	}
	output, _ := io.ReadAll(os.NewFile(uintptr(pipes[1]), ""))
	if _, err := unix.Wait4(pid, nil, 0, nil); err != nil || string(output) != "hello you\n" {
		t.Errorf("got %q, %v", output, err)
	}
	c.arguments[0] = "absent"
	if _, _, err := c.start(); posix.Errno(err) != unix.ENOENT {
		t.Errorf("got %v for a program that does not exist", err)
	}
}
