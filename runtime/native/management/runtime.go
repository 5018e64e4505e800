package management

import (
	"os"
	"time"

	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// specificationVersion is that of the JDK's interface to the VM's monitoring, as RuntimeMXBean reports it.
const specificationVersion = "3.0"

//cortado:native sun/management/VMManagementImpl.getVersion0()Ljava/lang/String;
func version() string { return specificationVersion }

//cortado:native sun/management/VMManagementImpl.initOptionalSupportFields()V
func declareSupport(t *thread.Thread) {
	c := t.InitializedClass("sun/management/VMManagementImpl")
	for _, feature := range [...]string{
		"compTimeMonitoring", "threadContentionMonitoring", "currentThreadCpuTime", "otherThreadCpuTime",
		"objectMonitorUsage", "synchronizerUsage", "threadAllocatedMemory", "gcNotification", "remoteDiagnosticCommands",
	} {
		thread.SetStatic(c, feature+"Support", true)
	}
}

//cortado:native sun/management/VMManagementImpl.getProcessId()I
func processID() int32 { return int32(os.Getpid()) }

//cortado:native sun/management/VMManagementImpl.getVmArguments0()[Ljava/lang/String;
func arguments(t *thread.Thread) thread.Handle {
	return t.Handle(t.NewStrings(t.VM.Options.InputArguments))
}

func started(t *thread.Thread) time.Time { return t.VM.Heap.Statistics().Started }

//cortado:native sun/management/VMManagementImpl.getStartupTime()J
func startTime(t *thread.Thread) int64 { return started(t).UnixMilli() }

//cortado:native sun/management/VMManagementImpl.getUptime0()J
func uptime(t *thread.Thread) int64 { return time.Since(started(t)).Milliseconds() }

//cortado:native sun/management/VMManagementImpl.getAvailableProcessors()I
func processors(t *thread.Thread) int32 { return int32(t.VM.Heap.Config().Machine.Processors) }

func millis(nanos int64) int64 { return time.Duration(nanos).Milliseconds() }

//cortado:native sun/management/VMManagementImpl.getTotalCompileTime()J
func compileTime(t *thread.Thread) int64 { return millis(t.VM.Totals.CompileTime.Load()) }

//cortado:native sun/management/VMManagementImpl.getSafepointCount()J
func safepoints(t *thread.Thread) int64 { return t.VM.Totals.Safepoints.Load() }

//cortado:native sun/management/VMManagementImpl.getTotalSafepointTime()J
func safepointTime(t *thread.Thread) int64 { return millis(t.VM.Totals.SafepointTime.Load()) }

//cortado:native sun/management/VMManagementImpl.getSafepointSyncTime()J
func stoppingTime(t *thread.Thread) int64 { return millis(t.VM.Totals.StoppingTime.Load()) }

//cortado:native sun/management/VMManagementImpl.getTotalApplicationNonStoppedTime()J
func runningTime(t *thread.Thread) int64 { return uptime(t) - safepointTime(t) }

//cortado:native sun/management/VMManagementImpl.getTotalClassCount()J
func loadedClasses(t *thread.Thread) int64 { return int64(t.VM.Globals.Classes.Loaded) }

//cortado:native sun/management/VMManagementImpl.getUnloadedClassCount()J
func unloadedClasses(t *thread.Thread) int64 { return int64(t.VM.Globals.Classes.Unloaded) }

//cortado:native sun/management/VMManagementImpl.getVerboseClass()Z
func logsClasses(t *thread.Thread) bool { return t.VM.Options.Logging(options.LogClassLoad) }

//cortado:native sun/management/ClassLoadingImpl.setVerboseClass(Z)V
func logClasses(t *thread.Thread, on bool) {
	t.StopTheWorld(func() {
		t.VM.Options.SetLogging(options.LogClassLoad, on)
		t.VM.Options.SetLogging(options.LogClassUnload, on)
	})
}

//cortado:native sun/management/VMManagementImpl.getVerboseGC()Z
func logsCollections(t *thread.Thread) bool { return t.VM.Options.Logging(options.LogGC) }

//cortado:native sun/management/MemoryImpl.setVerboseGC(Z)V
func logCollections(t *thread.Thread, on bool) {
	t.StopTheWorld(func() { t.VM.Options.SetLogging(options.LogGC, on) })
}

// These serve beans that sun.management does not export, and describe HotSpot's insides.
//
//cortado:native sun/management/VMManagementImpl.getLoadedClassSize()J
//cortado:native sun/management/VMManagementImpl.getUnloadedClassSize()J
//cortado:native sun/management/VMManagementImpl.getClassLoadingTime()J
//cortado:native sun/management/VMManagementImpl.getMethodDataSize()J
//cortado:native sun/management/VMManagementImpl.getInitializedClassCount()J
//cortado:native sun/management/VMManagementImpl.getClassInitializationTime()J
//cortado:native sun/management/VMManagementImpl.getClassVerificationTime()J
func hotSpotCounter(t *thread.Thread) int64 {
	t.Throw("java/lang/UnsupportedOperationException", "this VM does not keep HotSpot's internal counters")
	return 0
}

//cortado:native sun/management/HotspotThread.getInternalThreadCount()I
//cortado:native sun/management/HotspotThread.getInternalThreadTimes0([Ljava/lang/String;[J)I
func hotSpotThreads(t *thread.Thread) int32 { return int32(hotSpotCounter(t)) }
