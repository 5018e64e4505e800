package test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"cortado/runtime/classpath"
)

// A user runs the programs in testdata/cache with one cache folder.
type user struct {
	*testing.T
	workshop
	folder string   // the working folder
	env    []string // beyond the usual
}

func newUser(t *testing.T, jdk *classpath.JDK) *user {
	u := &user{T: t, workshop: workshop{jdk: jdk.Home, classes: t.TempDir(), launcher: *launcher, cache: t.TempDir()}, folder: t.TempDir()}
	sources, _ := filepath.Glob("testdata/cache/*.java")
	var programs []*program
	for _, source := range sources {
		programs = append(programs, &program{source: source})
	}
	u.build(t, programs)
	return u
}

// try runs a part of a test as the same user.
func (u *user) try(name string, test func(u *user)) {
	u.Run(name, func(t *testing.T) {
		same := *u
		same.T = t
		test(&same)
	})
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) command(arguments string) *exec.Cmd {
	command := exec.CommandContext(u.Context(), u.launcher, strings.Fields(arguments)...)
	command.Dir, command.SysProcAttr = u.folder, &syscall.SysProcAttr{Setpgid: true}
	command.Env = append([]string{"JAVA_HOME=" + u.jdk, "XDG_CACHE_HOME=" + u.cache, "CLASSPATH=" + u.classes, "LC_ALL=C.UTF-8"}, u.env...)
	return command
}

// output returns all that a command prints. It must succeed and leave no process behind.
func (u *user) output(command *exec.Cmd) string {
	u.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		u.Errorf("%s: %v\n%s", command, err, output)
	} else if syscall.Kill(-command.Process.Pid, 0) == nil {
		u.Errorf("%s left a process running", command)
	}
	return string(output)
}

func (u *user) java(arguments string) string {
	u.Helper()
	return u.output(u.command(arguments))
}

func (u *user) expect(arguments string, sum int) {
	u.Helper()
	if got := u.java(arguments); got != strconv.Itoa(sum)+"\n" {
		u.Errorf("%s printed %q, want %d", arguments, got, sum)
	}
}

func (u *user) expectLog(arguments, pattern string) []string {
	u.Helper()
	output := u.java("-Xlog:cache " + arguments)
	match := regexp.MustCompile(pattern).FindStringSubmatch(output)
	if match == nil {
		u.Fatalf("%s: no %q in:\n%s", arguments, pattern, output)
	}
	return match
}

func (u *user) files(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(u.cache, "cortado", pattern))
	if len(paths) == 0 {
		u.Fatalf("no %s in the cache", pattern)
	}
	return paths
}

// edit changes a file's bytes, and neither its size nor its time.
func (u *user) edit(path string, change func(data []byte) []byte) {
	info, err := os.Stat(path)
	u.must(err)
	data, err := os.ReadFile(path)
	u.must(errors.Join(err, os.WriteFile(path, change(data), 0o600), os.Chtimes(path, info.ModTime(), info.ModTime())))
}

const (
	factor   = 0x5A5A01
	usualSum = 500*factor + 1000
)

// warmUp runs Sums until a run has reused its hot method.
func (u *user) warmUp() {
	for linger := 50; linger < 60_000; linger *= 2 {
		u.expect("-Dlinger="+strconv.Itoa(linger)+" Sums", usualSum)
		if regexp.MustCompile(`Sums::term .*from the warm cache`).MatchString(u.java("-XX:+PrintCompilation Sums")) {
			return
		}
	}
	u.Fatal("no run reuses compiled code")
}

func TestCache(t *testing.T) {
	t.Parallel()
	u := newUser(t, oldestRelease(t))
	u.try("twenty first runs at once", testCrowd)
	u.try("the image moves", testImageMoves)
	u.try("the process is fresh", testProcessIsFresh)
	u.try("changes are noticed", testChangesAreNoticed)
	u.try("replacements are noticed", testReplacementsAreNoticed)
	u.try("options", testCacheOptions)
	u.try("spoilt files", testSpoiltFiles)
	u.try("no room", testNoRoom)
}

func TestCacheOnLaterJDKs(t *testing.T) {
	t.Parallel()
	onLaterReleases(t, func(t *testing.T, jdk *classpath.JDK) {
		u := newUser(t, jdk)
		u.try("the image moves", testImageMoves)
		u.try("the process is fresh", testProcessIsFresh)
		u.try("code is reused", (*user).warmUp)
		u.try("the boot's failure", func(u *user) {
			failing := u.command("-Djava.system.class.loader=Absent Sums")
			output, _ := failing.Output()
			const want = `^Error occurred during initialization of VM\njava.lang.Error: Absent\n\tat .*\(java.base@[\d.]+\S*/ClassLoader.java:\d+\)\n`
			if !regexp.MustCompile(want).Match(output) || failing.ProcessState.ExitCode() != 1 {
				u.Errorf("%v:\n%s", failing.ProcessState, output)
			}
		})
		u.try("the boot's warning", func(u *user) {
			u.expectLog("-Djava.io.tmpdir=absent Sums", "WARNING: java.io.tmpdir directory does not exist")
		})
	})
}

func testCrowd(u *user) {
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() { u.expect("Sums", usualSum) })
	}
	group.Wait()
	if images := u.files("*.image"); len(images) != 1 {
		u.Error("images:", images)
	}
}

func testImageMoves(u *user) {
	bases := map[string]bool{}
	for tries := 0; len(bases) < 2; tries++ {
		if tries == 100 {
			u.Fatal("every run maps the image at", bases)
		}
		output := u.java("-Xlog:cache -XX:-UseWarmCache Sums")
		match := regexp.MustCompile(`mapped the boot image \S+ at (\S+), with [1-9]\d* compilations`).FindStringSubmatch(output)
		if match == nil || !strings.Contains(output, strconv.Itoa(usualSum)) {
			u.Fatal(output)
		}
		bases[match[1]] = true
	}
}

func testProcessIsFresh(u *user) {
	const secret = "known-only-to-the-first-run"
	u.cache = u.TempDir()
	for _, setting := range []struct{ folder, env, flags string }{
		{secret, "FACT=" + secret + " TZ=Asia/Tokyo", "-Xmx32m -Djava.io.tmpdir=. -Duser.home=/" + secret + " -Dmine=" + secret},
		{"second", "TZ=Europe/Paris LD_LIBRARY_PATH=/opt", "-XX:MaxDirectMemorySize=50m -Duser.name=someone --enable-preview -Dstdout.encoding=UTF-16"},
		{"third", "LC_ALL=C", "-XX:ActiveProcessorCount=5 -Duser.language=de --add-opens=java.base/java.lang=ALL-UNNAMED"},
	} {
		u.folder, u.env = filepath.Join(u.TempDir(), setting.folder), strings.Fields(setting.env)
		u.must(os.Mkdir(u.folder, 0o700))
		u.expectLog(setting.flags+" Facts", "mapped the boot image")
		if got, want := u.java(setting.flags+" Facts"), u.java("-Xshare:off "+setting.flags+" Facts"); got != want {
			u.Errorf("%s: with an image\n%s\nand without\n%s", setting.flags, got, want)
		}
	}
	for _, path := range u.files("*.image") {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
			u.Errorf("%s holds something of the run that caused it", path)
		}
	}
	u.env = nil
	orders, numbers := map[string]bool{}, map[string]bool{}
	for range 12 {
		order, number, _ := strings.Cut(u.java("Facts random"), "\n")
		orders[order], numbers[number] = true, true
	}
	if len(orders) < 2 || len(numbers) < 12 {
		u.Error("runs repeat each other:", orders, numbers)
	}
}

// setFactor returns the edit that changes the last byte of the constant in Factor.class.
func setFactor(from, to byte) func([]byte) []byte {
	return func(data []byte) []byte {
		return bytes.Replace(data, []byte{0x5A, 0x5A, from}, []byte{0x5A, 0x5A, to}, 1)
	}
}

func (u *user) copyFile(from, to string) {
	data, err := os.ReadFile(from)
	u.must(errors.Join(err, os.WriteFile(to, data, 0o700)))
}

// linkAll fills a new folder with links to the entries of another, but for one.
func (u *user) linkAll(from, to, except string) {
	entries, err := os.ReadDir(from)
	u.must(errors.Join(err, os.MkdirAll(to, 0o700)))
	for _, entry := range entries {
		if entry.Name() != except {
			u.must(os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
	}
}

func testReplacementsAreNoticed(u *user) {
	launcher, jdk, folder := u.launcher, u.jdk, u.TempDir()
	u.launcher, u.jdk, u.cache = filepath.Join(folder, "cortado"), filepath.Join(folder, "jdk"), u.TempDir()
	u.linkAll(jdk, u.jdk, "lib")
	u.linkAll(jdk+"/lib", u.jdk+"/lib", "modules")
	replacements := [][2]string{{launcher, u.launcher}, {jdk + "/lib/modules", u.jdk + "/lib/modules"}}
	for _, files := range replacements {
		u.copyFile(files[0], files[1])
	}
	jar := filepath.Join(folder, "sums.jar")
	for version := range byte(2) {
		var data bytes.Buffer
		w := zip.NewWriter(&data)
		u.edit(filepath.Join(u.classes, "Factor.class"), setFactor(1, 1+version))
		u.must(errors.Join(w.AddFS(os.DirFS(u.classes)), w.Close(), os.WriteFile(jar, data.Bytes(), 0o600)))
		u.edit(filepath.Join(u.classes, "Factor.class"), setFactor(1+version, 1))
		for range 3 {
			u.expect("-cp "+jar+" -Dlinger=50 Sums", usualSum+500*int(version))
		}
	}
	for _, files := range replacements {
		u.must(os.Remove(files[1]))
		u.copyFile(files[0], files[1])
		u.expectLog("Sums", `image: it was made by another build, or for another JDK`)
	}
}

func testChangesAreNoticed(u *user) {
	u.warmUp()
	u.expect("-XX:+StressDeopt -Dlinger=50 Sums", usualSum)
	u.expect("-Doffset=3 Sums", usualSum+3000)
	u.expect("Sums Sums$Stride", usualSum+1000)

	path, other := filepath.Join(u.classes, "Factor.class"), u.TempDir()
	u.warmUp()
	u.edit(path, setFactor(1, 2))
	u.expect("Sums", usualSum+500)
	u.must(os.CopyFS(other, os.DirFS(u.classes)))
	u.edit(path, setFactor(2, 1))
	for range 2 {
		u.expect("-cp "+u.classes+":"+other+" -Dlinger=50 Sums", usualSum)
		u.expect("-cp "+other+":"+u.classes+" -Dlinger=50 Sums", usualSum+500)
	}
}

func testCacheOptions(u *user) {
	u.warmUp()
	for _, flag := range []string{"-Xshare:off", "-Xint", "-Xbatch", "-XX:CompileThreshold=1000", "-XX:-Inline"} {
		if output := u.java("-Xlog:cache " + flag + " Sums"); strings.Contains(output, "mapped") || strings.Contains(output, "warm cache") {
			u.Errorf("%s:\n%s", flag, output)
		}
	}
	u.expectLog("-XX:+VerifyJIT -XX:+UseSerialGC Sums", `reused [1-9]`)
	u.expectLog("-Djava.security.manager=allow Sums", `booting the JDK: the boot depends on java.security.manager`)
	if output := u.java("-Xlog:cache -XX:-UseWarmCache Sums"); !strings.Contains(output, "mapped") || strings.Contains(output, "warm cache") {
		u.Error(output)
	}
	for range 2 {
		u.expectLog("--add-opens=no.such/x=ALL-UNNAMED Sums", `WARNING: Unknown module`)
	}
	if info := u.java("--cache-info"); !strings.Contains(info, ".image") || !strings.Contains(info, "run-Sums") {
		u.Error(info)
	}
}

func testSpoiltFiles(u *user) {
	for _, spoil := range []func(path string){
		func(path string) { u.must(os.Truncate(path, 5000)) },
		func(path string) { u.must(os.Chmod(path, 0o666)) },
		func(path string) {
			u.edit(path, func(data []byte) []byte {
				return append(bytes.Repeat([]byte{0xCC}, len(data)/2), data[len(data)/2:]...)
			})
		},
	} {
		u.warmUp()
		for _, path := range append(u.files("*.image"), u.files("*.warm")...) {
			spoil(path)
		}
		u.expect("Sums", usualSum)
		u.expectLog("Sums", "mapped the boot image")
	}
	u.java("--cache-clear")
	killed := u.command("Sums")
	u.must(killed.Start())
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(100 * time.Microsecond) {
		if files, _ := filepath.Glob(filepath.Join(u.cache, "cortado", "boot-*")); len(files) > 0 {
			break
		}
	}
	_ = syscall.Kill(-killed.Process.Pid, syscall.SIGKILL) // it may have finished
	_ = killed.Wait()
	u.expect("Sums", usualSum)
}

func testNoRoom(u *user) {
	u.cache = u.TempDir()
	full := u.command("-Dlinger=100 Sums")
	full.Path, full.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 64; exec "$@"`, "sh"}, full.Args...)
	if got := u.output(full); got != strconv.Itoa(usualSum)+"\n" {
		u.Errorf("with no room to write: %q", got)
	}
	u.cache = filepath.Join(u.classes, "Sums.class") // nothing can be made under a file, not even by root
	u.expect("-Dlinger=100 Sums", usualSum)
}
