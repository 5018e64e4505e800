package test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestCompilerPolicy(t *testing.T) {
	t.Parallel()
	u := newUser(t, oldestRelease(t))
	const printing = "-Xbatch -XX:+VerifyJIT -XX:+PrintCompilation "
	counters := u.java(printing + "-XX:CompileThreshold=4 -XX:BackEdgeThreshold=7 -XX:CompileCommand=compileonly,Counters::* " +
		"-XX:CompileCommand=exclude,Counters::main Counters")
	u.try("thresholds are exact", func(u *user) {
		for _, pattern := range []string{`call 3\n[^\n]*Counters::called \(\d+ bytes\)\ncall 4`, `turn 7\n[^\n]*% +Counters::loop @ \d+ [^\n]*\nturn 8`} {
			if !regexp.MustCompile(pattern).MatchString(counters) {
				u.Errorf("no %q in:\n%s", pattern, counters)
			}
		}
		if strings.Contains(counters, "Counters::main") || strings.Contains(counters, "java.lang") {
			u.Error("an excluded method was compiled:\n", counters)
		}
	})
	u.try("recompilation ends", func(u *user) {
		lost := strings.Count(counters, "a call site changed")
		if lost == 0 || lost > 8 || !strings.HasSuffix(counters, "sum 1010000\n") {
			u.Errorf("code was lost %d times:\n%s", lost, counters)
		}
	})
	u.try("a series of loops stays hot, and loses one bet for all", func(u *user) {
		output := u.java(printing + "-XX:CompileThreshold=3 -XX:BackEdgeThreshold=1000000 -XX:+PrintInlining -XX:CompileCommand=compileonly,Series::* Series")
		if !regexp.MustCompile(`Series::step \(\d+ bytes\): small`).MatchString(output) || strings.Count(output, "long_loop") != 1 {
			u.Error(output)
		}
	})
	u.try("a full code cache evicts", func(u *user) {
		output := u.java(printing + "-XX:CompileThreshold=20 -XX:ReservedCodeCacheSize=96k Sums")
		if !strings.Contains(output, "evicted") || !strings.Contains(output, "Sums::term") || !strings.Contains(output, strconv.Itoa(usualSum)) {
			u.Error(output)
		}
	})
	u.try("eviction spares what is still called", func(u *user) {
		output := u.java(printing + "-XX:CompileThreshold=20 -XX:ReservedCodeCacheSize=64k -XX:CompileCommand=compileonly,Phases*::* " +
			"-XX:CompileCommand=exclude,Phases::main Phases")
		if strings.Count(output, "evicted") < 200 || strings.Count(output, "Phases::steady") != 1 || !strings.HasSuffix(output, "sum 936000\n") {
			u.Error(output)
		}
	})
	u.try("frames deoptimise anywhere", func(u *user) {
		u.expect("-Xbatch -XX:CompileThreshold=20 -XX:+StressDeopt -Dlinger=300 Sums", usualSum)
	})
}
