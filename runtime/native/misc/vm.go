package misc

import (
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native jdk/internal/misc/VM.latestUserDefinedLoader0()Ljava/lang/ClassLoader;
func latestUserDefinedLoader(t *thread.Thread) *layout.Object {
	for f := range t.Frames {
		if loader := f.Method.Holder.Get().Loader.Get(); !loader.IsJDK() && loader.Role != layout.LoaderReflection {
			return t.VM.Memory.Object(loader.Object)
		}
	}
	return nil
}

//cortado:native jdk/internal/misc/VM.getuid()J
func getuid() int64 { return int64(unix.Getuid()) }

//cortado:native jdk/internal/misc/VM.geteuid()J
func geteuid() int64 { return int64(unix.Geteuid()) }

//cortado:native jdk/internal/misc/VM.getgid()J
func getgid() int64 { return int64(unix.Getgid()) }

//cortado:native jdk/internal/misc/VM.getegid()J
func getegid() int64 { return int64(unix.Getegid()) }

// getNanoTimeAdjustment returns the nanoseconds from a second of the epoch to now, or -1 if that is 2^32 seconds or more away.
//
//cortado:native jdk/internal/misc/VM.getNanoTimeAdjustment(J)J
func getNanoTimeAdjustment(since int64) int64 {
	now := time.Now()
	seconds := now.Unix() - since
	if seconds >= 1<<32 || seconds <= -1<<32 {
		return -1
	}
	return seconds*int64(time.Second) + int64(now.Nanosecond())
}

//cortado:native jdk/internal/misc/VM.getRuntimeArguments()[Ljava/lang/String;
func getRuntimeArguments(t *thread.Thread) *layout.Object {
	return t.NewStrings(t.VM.Options.InputArguments)
}

//cortado:native jdk/internal/vm/VMSupport.getVMTemporaryDirectory()Ljava/lang/String;
func getVMTemporaryDirectory() string { return "/tmp" }

var wrapBytes = thread.Method{Class: "java/nio/ByteBuffer", Name: "wrap", Descriptor: "([B)Ljava/nio/ByteBuffer;"}

// Performance counters are not published to other processes, so each is a buffer in the heap.
//
//cortado:native jdk/internal/perf/Perf.createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;
func perfCreateLong(t *thread.Thread, _ string, _, _ int32, value int64) *layout.Object {
	bytes := t.NewBytes(make([]byte, 8))
	layout.Offset[int64](layout.ArrayElements).Set(bytes, value)
	return wrapBytes.Call(t, thread.Ref(bytes)).Object(t)
}

//cortado:native jdk/internal/perf/Perf.createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;
func perfCreateByteArray(t *thread.Thread, _ string, _, _ int32, value *layout.Object, maxLength int32) *layout.Object {
	bytes := make([]byte, max(maxLength, 0))
	copy(bytes, layout.Elements[byte](t.NonNull(value)))
	return wrapBytes.Call(t, thread.Ref(t.NewBytes(bytes))).Object(t)
}

//cortado:native jdk/internal/perf/Perf.highResFrequency()J
func perfFrequency() int64 { return int64(time.Second) }
