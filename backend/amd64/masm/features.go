package masm

import "golang.org/x/sys/cpu"

// Features are the instruction sets that generated code may use beyond SSE2. The value is comparable, so that it can be
// part of the key of saved code.
type Features struct {
	SSE4   bool // SSSE3, SSE4.1, SSE4.2 and POPCNT
	AVX2   bool // with BMI1, BMI2, FMA, LZCNT and MOVBE
	AVX512 bool // F, BW, CD, DQ and VL
	ADX    bool
	AES    bool // with PCLMULQDQ
	SHA    bool
}

// extendedFeatures returns EBX of CPUID leaf 7, which x/sys/cpu reports only in part.
func extendedFeatures() uint32

// HostFeatures returns what this processor has, within a level of -XX:UseAVX.
func HostFeatures(useAVX int) Features {
	const shaBit = 1 << 29
	x := &cpu.X86
	var f Features
	f.SSE4 = x.HasSSSE3 && x.HasSSE41 && x.HasSSE42 && x.HasPOPCNT
	f.AES = f.SSE4 && x.HasAES && x.HasPCLMULQDQ
	f.AVX2 = useAVX >= 2 && f.SSE4 && x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasFMA && x.HasLZCNT && x.HasMOVBE
	f.AVX512 = useAVX >= 3 && f.AVX2 && x.HasAVX512F && x.HasAVX512BW && x.HasAVX512CD && x.HasAVX512DQ && x.HasAVX512VL
	f.ADX = f.AVX2 && x.HasADX
	f.SHA = f.AVX2 && extendedFeatures()&shaBit != 0
	return f
}
