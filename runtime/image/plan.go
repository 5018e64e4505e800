package image

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"cortado/runtime/cache"
	"cortado/runtime/classpath"
	"cortado/runtime/interp"
	"cortado/runtime/native/lang"
	"cortado/runtime/options"
	"cortado/runtime/release"
)

// BuildOption makes the launcher build an image and exit.
const BuildOption = "--cache-build"

// A Plan says which image fits a run, and what must be redone in it.
type Plan struct {
	// Folder holds the image.
	Folder cache.Folder

	setup     cache.Key // tells apart the installations, JDKs and machines whose files may be in the folder at once
	version   cache.Key // changes when the launcher or the JDK of a setup is replaced
	options   *options.Options
	library   *release.Release
	name      string
	encoding  string // the locale's
	key       cache.Key
	arguments []string           // that make the launcher build this image
	fresh     []options.Property // to set in the image
}

// NewPlan returns the plan for a run, or an error that says why it can use no cache.
func NewPlan(o *options.Options, jdk *classpath.JDK, processors int) (*Plan, error) {
	if err := checkCaching(o); err != nil {
		return nil, err
	}
	library := release.Of(jdk.Release)
	folder, err := cache.UserFolder()
	if err != nil {
		return nil, err
	}
	platform, err := lang.Platform(library)
	if err != nil {
		return nil, err
	}
	p := &Plan{Folder: folder, options: o, library: library, setup: cache.Key(0).With(o.Launcher, jdk.Home, fmt.Sprint(interp.Features(o)))}
	p.version = p.setup
	for _, path := range [...]string{"/proc/self/exe", jdk.Home + "/lib/modules"} {
		stamp, err := cache.StampOf(path)
		if err != nil {
			return nil, err
		}
		p.version = p.version.With(stamp.String())
	}
	p.arguments = []string{BuildOption, "--jdk=" + jdk.Home, fmt.Sprintf("-XX:ActiveProcessorCount=%d", processors)}
	if o.Preview {
		p.arguments = append(p.arguments, "--enable-preview")
	}
	p.encoding = platform["file_encoding"]
	p.sortProperties(platform)
	variant := p.setup.With(p.arguments...)
	for _, name := range slices.Sorted(maps.Keys(platform)) {
		variant = variant.With(name, platform[name])
	}
	p.name = fmt.Sprintf("boot-%016x%s", uint64(variant), cache.ImageSuffix)
	p.key = p.version.With(p.name)
	return p, nil
}

// sortProperties divides the properties into those that go into the key and those that are set afresh, and leaves in
// platform only the former.
func (p *Plan) sortProperties(platform map[string]string) {
	for _, name := range slices.Concat(freshFromPlatform[:], p.library.TerminalEncodings[:]) {
		key := strings.ReplaceAll(name, "_", ".")
		if _, given := p.options.Property(key); !given && platform[name] != "" {
			p.fresh = append(p.fresh, options.Property{Key: key, Value: platform[name]})
		}
		delete(platform, name)
	}
	for _, property := range p.options.Properties {
		if option := options.RepeatableModuleOption(property.Key); option != "" {
			p.arguments = append(p.arguments, option+"="+property.Value)
		} else if p.isKeyed(property.Key) {
			p.arguments = append(p.arguments, "-D"+property.Key+"="+property.Value)
		} else {
			p.fresh = append(p.fresh, property)
		}
	}
}

// WarmCache returns the name and key of the program's warm cache. Programs share one if their main class and the last
// parts of their class paths' entries have the same names. That only groups what is likely to be of use: the pieces in
// the file are keyed by content.
func (p *Plan) WarmCache() (name string, key cache.Key) {
	path, _ := p.options.Property("java.class.path")
	entries := filepath.SplitList(path)
	for i, entry := range entries {
		if entry == "." {
			entry, _ = os.Getwd() // a folder that is gone has no name
		}
		entries[i] = filepath.Base(entry)
	}
	slices.Sort(entries)
	program := filepath.Base(p.options.Launch.Name)
	label := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.') {
			return r
		}
		return '_'
	}, program[max(len(program)-longestLabel, 0):])
	name = fmt.Sprintf("run-%s-%016x%s", label, uint64(p.setup.With(program).With(entries...)), cache.WarmSuffix)
	return name, p.version.With(name)
}

const longestLabel = 60

// roomToBuild is the free space below which no image is built, since each run would try and fail.
const roomToBuild = 128 << 20

// retryAfter is how long an empty file, which a failed build leaves, stops runs from trying again.
const retryAfter = 10 * time.Minute

// open returns the image, building it first if there is none that can be used.
func (p *Plan) open() (*cache.File, error) {
	file, err := p.Folder.Open(p.name, p.key)
	if err == nil && file.Size > 0 {
		return file, nil
	}
	if err == nil {
		if file.Close(); time.Since(file.Written) < retryAfter {
			return nil, errors.New("building an image has failed lately")
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		p.options.Logf(options.LogCache, "not using %v", err)
	}
	if err := p.build(); err != nil {
		return nil, fmt.Errorf("cannot build an image: %w", err)
	}
	p.options.Logf(options.LogCache, "built the boot image %s", p.name)
	return p.Folder.Open(p.name, p.key)
}

// build has another process of the launcher make the image, so that this run's own options leave no trace in it.
func (p *Plan) build() error {
	if err := p.Folder.Prepare(); err != nil {
		return err
	}
	folder, err := os.Open(string(p.Folder))
	if err != nil {
		return err
	}
	defer folder.Close()
	var disk unix.Statfs_t
	if unix.Fstatfs(int(folder.Fd()), &disk) == nil && disk.Bavail*uint64(disk.Bsize) < roomToBuild {
		return unix.ENOSPC
	}
	if unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB) == unix.EWOULDBLOCK {
		return errors.New("another run is building one")
	}
	builder := exec.Command("/proc/self/exe", p.arguments...) //nolint:gosec // our own executable, and no shell
	builder.Dir, builder.SysProcAttr = "/", &unix.SysProcAttr{Pdeathsig: unix.SIGKILL}
	builder.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH", "TMPDIR"}, name)
	})
	output, err := builder.CombinedOutput()
	if err == nil && len(output) > 0 {
		err = errors.New("the boot has something to say") // which each run must say
	}
	if err != nil {
		if builder.ProcessState != nil && builder.ProcessState.Exited() { // rather than having been killed
			_ = p.Folder.Write(p.name, p.key, func(io.Writer) error { return nil })
		}
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
