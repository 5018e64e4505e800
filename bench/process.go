package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Linux starts a process's peak memory at that of the process that made it, which for this one is more than a small VM needs.
// So a shell forks the VM's process and exits, leaving it to be adopted. The process starts the VM when descriptor 3 is closed.
const starter = `{ read -r _ <&3; exec "$@" 3<&- 4>&-; } & echo $! >&4`

// A usage is what a process took, and how it ended.
type usage struct {
	wall, cpu time.Duration
	peakBytes int64
	status    unix.WaitStatus
}

// execute runs a command to its end, in a process group of its own, which it kills when ctx ends.
func execute(ctx context.Context, command, environment []string, stdout, stderr *os.File) (usage, error) {
	shell := exec.Command("/bin/sh", append([]string{"-c", starter, "sh"}, command...)...)
	shell.Env, shell.Stdout, shell.Stderr = environment, stdout, stderr
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pid, gate, err := adopt(shell)
	if err != nil {
		return usage{}, err
	}
	defer context.AfterFunc(ctx, func() { _ = unix.Kill(-shell.Process.Pid, unix.SIGKILL) })() // the group may be gone already
	var u usage
	var resources unix.Rusage
	start := time.Now()
	err = gate.Close()
	for waiting := err == nil; waiting; waiting = errors.Is(err, unix.EINTR) {
		_, err = unix.Wait4(pid, &u.status, 0, &resources)
	}
	u.wall, u.cpu, u.peakBytes = time.Since(start), time.Duration(resources.Utime.Nano()+resources.Stime.Nano()), resources.Maxrss<<10
	return u, errors.Join(err, ctx.Err())
}

// adopt runs the starter, and returns the process that it leaves and the file that holds that process back.
func adopt(shell *exec.Cmd) (pid int, gate *os.File, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, nil, err
	}
	held, gate, err := os.Pipe()
	if err != nil {
		return 0, nil, err
	}
	defer held.Close()
	answer, report, err := os.Pipe()
	if err == nil {
		defer answer.Close()
		defer report.Close()
		shell.ExtraFiles = []*os.File{held, report}
		err = shell.Run()
	}
	if err == nil {
		_, err = fmt.Fscan(answer, &pid)
	}
	if err != nil {
		return 0, nil, errors.Join(err, gate.Close())
	}
	return pid, gate, nil
}
