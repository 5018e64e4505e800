package options

import "math"

// The -XX flags. Each has a row in the table below.
const (
	BackgroundCompilation BoolFlag = iota
	CITime
	CrashOnOutOfMemoryError
	DisableExplicitGC
	DoEscapeAnalysis
	EliminateLocks
	ExitOnOutOfMemoryError
	HeapDumpOnOutOfMemoryError
	IgnoreUnrecognizedVMOptions
	Inline
	PerfMap
	PrintAssembly
	PrintCompilation
	PrintFlagsFinal
	PrintIR
	PrintInlining
	RangeCheckElimination
	ReduceSignalUsage
	ShowCodeDetailsInExceptionMessages
	ShowHiddenFrames
	StressDeopt
	TraceDeoptimization
	TraceFrames
	UseContainerSupport
	UseIntrinsics
	UseOnStackReplacement
	UseSuperWord
	LinkCallSitesDirectly
	UseTypeProfile
	UseWarmCache
	VerifyJIT

	ActiveProcessorCount IntFlag = iota
	BackEdgeThreshold
	CICompilerCount
	CIStart
	CIStop
	CompileThreshold
	FreqInlineSize
	InitialHeapSize
	LoopMaxUnroll
	LoopStripMiningIter
	MaxDirectMemorySize
	MaxHeapSize
	MaxInlineLevel
	MaxInlineSize
	MaxJavaStackTraceDepth
	MaxMetaspaceSize
	MaxNewSize
	MaxRAM
	ParallelGCThreads
	ReservedCodeCacheSize
	SoftRefLRUPolicyMSPerMB
	StressGC
	ThreadStackSize
	UseAVX

	MaxRAMPercentage FloatFlag = iota

	CompileCommand TextFlag = iota
	DisablePasses
	Explain
	ExplainFile
	HeapDumpPath
	OnOutOfMemoryError
	Profile

	flagCount = iota
)

// MaxHeap is the most memory that 32-bit references can reach.
const MaxHeap = 32 << 30

var table = [flagCount]row{
	BackgroundCompilation:              {name: "BackgroundCompilation", value: on, tunes: true, help: "compile beside the running program; `-Xbatch` turns it off"},
	CITime:                             {name: "CITime", help: "print the compiler's totals at exit"},
	CrashOnOutOfMemoryError:            {name: "CrashOnOutOfMemoryError", help: "exit with status 134 when the heap is exhausted"},
	DisableExplicitGC:                  {name: "DisableExplicitGC", help: "make `System.gc()` do nothing"},
	DoEscapeAnalysis:                   {name: "DoEscapeAnalysis", value: on, tunes: true, help: "remove allocations that do not escape"},
	EliminateLocks:                     {name: "EliminateLocks", value: on, tunes: true, help: "remove locking of objects that do not escape"},
	ExitOnOutOfMemoryError:             {name: "ExitOnOutOfMemoryError", help: "exit with status 3 when the heap is exhausted"},
	HeapDumpOnOutOfMemoryError:         {name: "HeapDumpOnOutOfMemoryError", help: "write an HPROF file when the heap is first exhausted"},
	IgnoreUnrecognizedVMOptions:        {name: "IgnoreUnrecognizedVMOptions", help: "skip unknown options instead of refusing to start"},
	Inline:                             {name: "Inline", value: on, tunes: true, help: "inline calls"},
	PerfMap:                            {name: "PerfMap", help: "name generated code for Linux `perf` in `/tmp/perf-PID.map`"},
	PrintAssembly:                      {name: "PrintAssembly", help: "print the machine code of compiled methods"},
	PrintCompilation:                   {name: "PrintCompilation", help: "print a line for each compilation"},
	PrintFlagsFinal:                    {name: "PrintFlagsFinal", help: "print every flag's value before the program runs"},
	PrintIR:                            {name: "PrintIR", help: "print the IR of compiled methods"},
	PrintInlining:                      {name: "PrintInlining", help: "print each inlining decision"},
	RangeCheckElimination:              {name: "RangeCheckElimination", value: on, tunes: true, help: "remove array bounds checks from loops"},
	ReduceSignalUsage:                  {name: "ReduceSignalUsage", help: "leave SIGINT, SIGTERM, SIGHUP and SIGQUIT alone, as `-Xrs` does"},
	ShowCodeDetailsInExceptionMessages: {name: "ShowCodeDetailsInExceptionMessages", value: on, help: "say what was null in a `NullPointerException`"},
	ShowHiddenFrames:                   {name: "ShowHiddenFrames", help: "keep lambda and method-handle frames in stack traces"},
	StressDeopt:                        {name: "StressDeopt", help: "deoptimise frames at random safepoints"},
	TraceDeoptimization:                {name: "TraceDeoptimization", help: "print a line for each deoptimisation"},
	TraceFrames:                        {name: "TraceFrames", tunes: true, help: "print each bytecode with its frame's locals and operand stack"},
	UseContainerSupport:                {name: "UseContainerSupport", value: on, help: "respect the control group's limits on memory and CPU"},
	UseIntrinsics:                      {name: "UseIntrinsics", value: on, tunes: true, help: "replace known library methods with machine code"},
	UseOnStackReplacement:              {name: "UseOnStackReplacement", value: on, tunes: true, help: "move a running loop into compiled code"},
	LinkCallSitesDirectly:              {name: "LinkCallSitesDirectly", value: on, help: "link lambdas, string concatenation, pattern switches and records' methods without the JDK's bootstrap methods"},
	UseSuperWord:                       {name: "UseSuperWord", value: on, tunes: true, help: "vectorise loops"},
	UseTypeProfile:                     {name: "UseTypeProfile", value: on, tunes: true, help: "speculate on the receiver types seen so far"},
	UseWarmCache:                       {name: "UseWarmCache", value: on, help: "reuse classes, profiles and code from earlier runs"},
	VerifyJIT:                          {name: "VerifyJIT", help: "check the IR after each pass, and make a failed compilation fatal"},

	ActiveProcessorCount:    {name: "ActiveProcessorCount", kind: intKind, value: -1, min: -1, max: 1 << 16, help: "number of CPUs to report and plan for; -1 asks the system"},
	BackEdgeThreshold:       {name: "BackEdgeThreshold", kind: intKind, value: 10000, min: 1, max: 1 << 30, tunes: true, help: "loop iterations before a running method is compiled"},
	CICompilerCount:         {name: "CICompilerCount", kind: intKind, max: 64, help: "number of compiler threads; 0 chooses by CPU count"},
	CIStart:                 {name: "CIStart", kind: intKind, max: math.MaxInt32, tunes: true, help: "skip compilations with a lower number, to find a faulty one"},
	CIStop:                  {name: "CIStop", kind: intKind, value: math.MaxInt32, max: math.MaxInt32, tunes: true, help: "skip compilations with a higher number"},
	CompileThreshold:        {name: "CompileThreshold", kind: intKind, value: 1000, min: 1, max: 1 << 30, tunes: true, help: "the call at which a method is compiled"},
	FreqInlineSize:          {name: "FreqInlineSize", kind: intKind, value: 325, max: 65535, tunes: true, help: "largest hot callee to inline, in bytes of bytecode"},
	InitialHeapSize:         {name: "InitialHeapSize", kind: sizeKind, max: MaxHeap, help: "heap size that the program may fill before the old space is collected (`-Xms`)"},
	LoopMaxUnroll:           {name: "LoopMaxUnroll", kind: intKind, value: 16, max: 64, tunes: true, help: "most copies of a loop body"},
	LoopStripMiningIter:     {name: "LoopStripMiningIter", kind: intKind, max: 1 << 30, tunes: true, help: "most iterations of an array loop between safepoint polls; 0 chooses by the loop's size"},
	MaxDirectMemorySize:     {name: "MaxDirectMemorySize", kind: sizeKind, max: math.MaxInt64, help: "limit on direct buffers; unless set, the maximum heap size"},
	MaxHeapSize:             {name: "MaxHeapSize", kind: sizeKind, max: MaxHeap, help: "largest heap (`-Xmx`); 0 takes `MaxRAMPercentage` of the memory"},
	MaxInlineLevel:          {name: "MaxInlineLevel", kind: intKind, value: 15, max: 100, tunes: true, help: "deepest nesting of inlined calls"},
	MaxInlineSize:           {name: "MaxInlineSize", kind: intKind, value: 35, max: 65535, tunes: true, help: "largest cold callee to inline, in bytes of bytecode"},
	MaxJavaStackTraceDepth:  {name: "MaxJavaStackTraceDepth", kind: intKind, value: 1024, max: 1 << 30, help: "most frames in a stack trace; 0 keeps all"},
	MaxMetaspaceSize:        {name: "MaxMetaspaceSize", kind: sizeKind, max: math.MaxInt64, help: "metadata, beyond the boot image's, at which no more classes are defined; 0 and the most are 320 MiB"},
	MaxNewSize:              {name: "MaxNewSize", kind: sizeKind, max: MaxHeap, help: "size of the young space (`-Xmn`); 0 adapts it to the program"},
	MaxRAM:                  {name: "MaxRAM", kind: sizeKind, max: math.MaxInt64, help: "memory to size the heap by; 0 asks the system"},
	ParallelGCThreads:       {name: "ParallelGCThreads", kind: intKind, max: 1024, help: "most collector threads; 0 chooses by CPU count"},
	ReservedCodeCacheSize:   {name: "ReservedCodeCacheSize", kind: sizeKind, value: 188 << 20, min: 64 << 10, max: 2 << 30, help: "most memory for compiled code and its tables, up to the default"},
	SoftRefLRUPolicyMSPerMB: {name: "SoftRefLRUPolicyMSPerMB", kind: intKind, value: 1000, max: math.MaxInt32, help: "milliseconds an unused soft reference lives for each free megabyte"},
	StressGC:                {name: "StressGC", kind: intKind, max: math.MaxInt32, help: "collect, move and check everything at every Nth allocation; 0 is off"},
	ThreadStackSize:         {name: "ThreadStackSize", kind: intKind, value: 1024, max: 1 << 20, help: "stack size of a thread, in KiB (`-Xss`)"},
	UseAVX:                  {name: "UseAVX", kind: intKind, value: 3, max: 3, tunes: true, help: "widest vectors to use if the CPU has them: 0 or 1 SSE, 2 AVX2; 3 gives the same code as 2"},

	MaxRAMPercentage: {name: "MaxRAMPercentage", kind: floatKind, value: 25 * floatScale, max: 100 * floatScale, help: "largest heap as a share of the memory"},

	CompileCommand:     {name: "CompileCommand", kind: listKind, help: "`exclude`, `compileonly`, `inline`, `dontinline` or `print`, a comma, and a method pattern"},
	DisablePasses:      {name: "DisablePasses", kind: textKind, tunes: true, help: "comma-separated names of optimisation passes to skip"},
	Explain:            {name: "Explain", kind: textKind, tunes: true, help: "write an HTML page on how the methods matching this pattern were compiled"},
	ExplainFile:        {name: "ExplainFile", kind: textKind, help: "the page that Explain writes; explain.html if empty"},
	HeapDumpPath:       {name: "HeapDumpPath", kind: textKind, help: "file or folder for the heap dump; by default `java_pidPID.hprof`"},
	OnOutOfMemoryError: {name: "OnOutOfMemoryError", kind: textKind, help: "shell line to run when the heap is first exhausted; `%p` is the process ID"},
	Profile:            {name: "Profile", kind: textKind, help: "write a sampling profile of Java code to this file, in pprof's format"},
}
