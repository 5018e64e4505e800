package management

import (
	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// isPrivateFile is what the JMX agent asks of a password file.
//
//cortado:native jdk/internal/agent/FileSystemImpl.isAccessUserOnly0(Ljava/lang/String;)Z
func isPrivateFile(t *thread.Thread, name *layout.Object) bool {
	var status unix.Stat_t
	path := posix.Encode(t, name)
	posix.Check(t, posix.IOException, posix.Do(t, func() error { return unix.Stat(path, &status) }))
	return status.Mode&(unix.S_IRGRP|unix.S_IWGRP|unix.S_IROTH|unix.S_IWOTH) == 0
}
