// Package random makes programs from seeds, so that its test can compare the interpreter with the compiler.
//
// [Source] writes Java, with loops over arrays, objects, calls, locks and exceptions. [Bytecode] writes what no compiler
// would: irreducible loops, operands kept across branches, every stack shuffle, overlapping handlers and subroutines.
// Each program is a class with "public static long run(int round, int a, long b)" that always ends and depends on
// nothing but its arguments and its earlier calls. testdata/Driver.java calls it for many rounds and prints a digest.
//
//	go test ./test/random                             a short run
//	go test ./test/random -first 5000 -programs 2000  more seeds; -timeout 0 lifts the time limit
//	go test ./test/random -programs 25000 -files 3 -rotate -timeout 0  100,000 programs, each in one mode
//	go test ./test/random -first 17 -programs 1 -keep DIR  keep one seed's source and classes
package random
