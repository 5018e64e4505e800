package options

import (
	"fmt"
	"slices"
	"strings"
)

// accepted lists the HotSpot flags that start scripts pass and that change nothing here, with the
// reason. In a name, * stands for any text.
var accepted = [...]struct{ names, effect string }{
	{
		"UseG1GC UseSerialGC UseParallelGC UseParallelOldGC UseZGC UseShenandoahGC UseEpsilonGC UseConcMarkSweepGC " +
			"UseParNewGC ZGenerational G1* CMS* Shenandoah* ZCollectionInterval ZUncommit* ConcGCThreads " +
			"ExplicitGCInvokesConcurrent ParallelRefProcEnabled UseStringDeduplication InitiatingHeapOccupancyPercent " +
			"UseDynamicNumberOfGCThreads ScavengeBeforeFullGC UseCMSInitiatingOccupancyOnly ClassUnloading",
		"there is one collector",
	},
	{
		"NewSize NewRatio SurvivorRatio TargetSurvivorRatio MaxTenuringThreshold InitialTenuringThreshold MinHeapSize " +
			"SoftMaxHeapSize MinHeapFreeRatio MaxHeapFreeRatio MaxGCPauseMillis GCTimeRatio GCTimeLimit GCHeapFreeLimit " +
			"UseGCOverheadLimit UseAdaptiveSizePolicy AdaptiveSizePolicyWeight InitialRAMPercentage MinRAMPercentage " +
			"AlwaysPreTouch UseTLAB ResizeTLAB TLABSize UseNUMA UseLargePages LargePageSizeInBytes UseTransparentHugePages " +
			"TrimNativeHeapInterval AggressiveHeap ShrinkHeapInSteps AlwaysActAsServerClassMachine MinRAMFraction InitialRAMFraction OldSize " +
			"PretenureSizeThreshold MaxGCMinorPauseMillis GCPauseIntervalMillis ResizePLAB",
		"the heap sizes itself by the live data, within `-Xmx`",
	},
	{
		"MetaspaceSize MinMetaspaceFreeRatio MaxMetaspaceFreeRatio CompressedClassSpaceSize PermSize MaxPermSize " +
			"InitialCodeCacheSize UseCodeCacheFlushing SegmentedCodeCache StringTableSize",
		"metadata and code have fixed reservations, of which only the used part takes memory",
	},
	{
		"TieredCompilation TieredStopAtLevel Tier* CompileThresholdScaling OmitStackTraceInFastThrow OptimizeStringConcat " +
			"DontCompileHugeMethods InlineSmallCode MaxRecursiveInlineLevel LoopUnrollLimit AutoBoxCacheMax UseCountedLoopSafepoints " +
			"GuaranteedSafepointInterval UseDynamicNumberOfCompilerThreads UseJVMCICompiler EnableJVMCI",
		"there is one compiler, and exceptions always have their stack traces",
	},
	{
		"UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders UseBiasedLocking BiasedLockingStartupDelay " +
			"LockingMode CompactStrings RestrictContended UseCondCardMark UseThreadPriorities ThreadPriorityPolicy",
		"objects, locks and threads have one form",
	},
	{
		"SharedArchiveFile ArchiveClassesAtExit AutoCreateSharedArchive UseSharedSpaces AOT*",
		"the boot image and the warm cache need no setting",
	},
	{
		"UnlockDiagnosticVMOptions UnlockExperimentalVMOptions EnableDynamicAgentLoading MaxFDLimit",
		"always so",
	},
	{
		"UsePerfData PerfDisableSharedMem DisableAttachMechanism StartAttachListener NativeMemoryTracking PrintGC* " +
			"PrintTenuringDistribution PrintHeapAtGC PrintCommandLineFlags PrintVMOptions PrintWarnings ErrorFile " +
			"CreateCoredumpOnCrash DebugNonSafepoints PreserveFramePointer DisplayVMOutputToStderr OnError " +
			"PrintClassHistogram PrintConcurrentLocks ShowMessageBoxOnError",
		"there is no such report or service; see `-Xlog`",
	},
}

// An UnknownError is an option that the VM does not know. IgnoreUnrecognizedVMOptions forgives it.
type UnknownError struct{ message string }

func (e *UnknownError) Error() string { return e.message }

// checkAccepted returns nil if name is a HotSpot flag that is merely accepted.
func checkAccepted(name string) error {
	var known []string
	for _, group := range accepted {
		known = append(known, strings.Fields(group.names)...)
	}
	if slices.ContainsFunc(known, func(pattern string) bool { return matchWildcards(pattern, name) }) {
		return nil
	}
	for i := range table {
		known = append(known, table[i].name)
	}
	return &UnknownError{fmt.Sprintf("Unrecognized VM option '%s'%s", name, Suggest(name, known))}
}

// Suggest returns a line that proposes the known name nearest to a misspelt one, or "" if none is near.
func Suggest(name string, known []string) string {
	best, bestDistance := "", min(len(name)/3, 8)+1
	for _, candidate := range known {
		if len(name) > len(candidate)+bestDistance || strings.Contains(candidate, "*") {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("\nDid you mean '%s'?", best)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
