// Package heapdump writes the heap to a file in the HPROF format, version 1.0.2, which memory analysers read.
package heapdump

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"cortado/runtime/thread"
)

// Write stops the world and writes the reachable objects to a new file, which only its owner may read.
func Write(t *thread.Thread, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	t.StopTheWorld(func() { newWriter(t, out).write() })
	return errors.Join(out.Flush(), file.Close())
}

// WriteAndReport is Write for -XX:+HeapDumpOnOutOfMemoryError. The path may be a folder, or empty.
func WriteAndReport(t *thread.Thread, path string) {
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		path = filepath.Join(path, fmt.Sprintf("java_pid%d.hprof", os.Getpid()))
	}
	fmt.Printf("Dumping heap to %s ...\n", path)
	start := time.Now()
	err := Write(t, path)
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil {
		fmt.Printf("Unable to create %s: %v\n", path, errors.Join(err, statErr))
		return
	}
	fmt.Printf("Heap dump file created [%d bytes in %.3f secs]\n", info.Size(), time.Since(start).Seconds())
}
