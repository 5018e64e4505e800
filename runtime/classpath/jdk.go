package classpath

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cortado/runtime/release"
)

// A JDK is an installed Java run-time.
type JDK struct {
	Home           string // absolute, without symbolic links
	Release        int    // 17
	Version        string // "17.0.15"
	RuntimeVersion string // "17.0.15+6-Debian-1deb12u1"; Version if the JDK does not say
	Implementor    string // may be empty
}

// ImagePath returns the path of the JDK's run-time image.
func (j *JDK) ImagePath() string { return filepath.Join(j.Home, "lib", "modules") }

// FindJDK returns the JDK in home, the value of --jdk; if that is empty the one in JAVA_HOME, or else that of the java on PATH.
// Its error is a message for the user.
func FindJDK(home string) (*JDK, error) {
	origin := "--jdk"
	if home == "" {
		home, origin = os.Getenv("JAVA_HOME"), "JAVA_HOME"
	}
	if home == "" {
		home, origin = homeOnPath(), "the java on PATH"
	}
	if home == "" {
		return nil, fmt.Errorf("no JDK found: install JDK %s, or name one with --jdk=DIR or JAVA_HOME", supportedNumbers())
	}
	jdk, err := ReadJDK(home)
	if err != nil {
		return nil, fmt.Errorf("%s (from %s) is not a JDK: %w", home, origin, err)
	}
	if release.Of(jdk.Release) == nil {
		message := fmt.Sprintf("%s (from %s) is JDK %s, which is not supported: name a JDK %s with --jdk=DIR or JAVA_HOME",
			home, origin, jdk.Version, supportedNumbers())
		for _, other := range InstalledJDKs() {
			message += fmt.Sprintf("\n  JDK %s is in %s", other.Version, other.Home)
		}
		return nil, errors.New(message)
	}
	return jdk, nil
}

// supportedNumbers returns a phrase such as "17, 21 or 25".
func supportedNumbers() string {
	var numbers []string
	for _, r := range release.Supported() {
		numbers = append(numbers, strconv.Itoa(r.Number))
	}
	last := len(numbers) - 1
	return strings.Join(numbers[:last], ", ") + " or " + numbers[last]
}

// InstalledJDKs returns the supported JDKs in the folders where packages and SDKMAN put them.
func InstalledJDKs() (jdks []*JDK) {
	home, _ := os.UserHomeDir()
	for _, pattern := range []string{"/usr/lib/jvm/*", "/opt/*", "/opt/*/lib/jvm", home + "/.sdkman/candidates/java/*"} {
		folders, _ := filepath.Glob(pattern) // fails only for a home with a bracket in its name
		for _, folder := range folders {
			jdk, err := ReadJDK(folder)
			if err == nil && release.Of(jdk.Release) != nil && !slices.ContainsFunc(jdks, func(j *JDK) bool { return j.Home == jdk.Home }) {
				jdks = append(jdks, jdk)
			}
		}
	}
	return jdks
}

// InstalledJDK returns the default JDK if it is of a release, or else the first installed one that is, or nil.
func InstalledJDK(number int) *JDK {
	if jdk, err := FindJDK(""); err == nil && jdk.Release == number {
		return jdk
	}
	for _, jdk := range InstalledJDKs() {
		if jdk.Release == number {
			return jdk
		}
	}
	return nil
}

func homeOnPath() string {
	java, err := exec.LookPath("java")
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(java))
}

// ReadJDK describes the JDK in a folder, whatever its release.
func ReadJDK(home string) (*JDK, error) {
	home, err := filepath.Abs(home)
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return nil, err
	}
	jdk := parseRelease(string(text))
	jdk.Home = home
	if jdk.Release == 0 {
		return nil, errors.New("its release file gives no JAVA_VERSION")
	}
	return jdk, nil
}

func parseRelease(text string) *JDK {
	jdk := new(JDK)
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch value = strings.Trim(value, `"`); key {
		case "JAVA_VERSION":
			jdk.Version = value
		case "JAVA_RUNTIME_VERSION":
			jdk.RuntimeVersion = value
		case "IMPLEMENTOR":
			jdk.Implementor = value
		}
	}
	if jdk.RuntimeVersion == "" {
		jdk.RuntimeVersion = jdk.Version
	}
	number := strings.TrimPrefix(jdk.Version, "1.") // Java 8 calls itself 1.8
	jdk.Release, _ = strconv.Atoi(strings.TrimSuffix(number, strings.TrimLeft(number, "0123456789")))
	return jdk
}
