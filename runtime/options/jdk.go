package options

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// supportedReleases lists the JDK feature releases whose class libraries the VM can run.
var supportedReleases = [...]int{17}

// FindJDK settles [Options.JDK] and [Options.Release]. The JDK is the folder already named there,
// else JAVA_HOME, else the one that holds the java on PATH.
func (o *Options) FindJDK() error {
	home, origin, err := locateJDK(o.JDK)
	if err != nil {
		return err
	}
	if home, err = filepath.Abs(home); err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		return fmt.Errorf("Error: the JDK named by %s cannot be opened: %w", origin, err)
	}
	if !IsJDK(home) {
		return fmt.Errorf("Error: %s, named by %s, is not a JDK of release 9 or later: it has no lib/modules", home, origin)
	}
	version, err := readVersion(home)
	if err != nil {
		return fmt.Errorf("Error: the version of the JDK in %s is unknown: %w", home, err)
	}
	release, _ := strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	if !slices.Contains(supportedReleases[:], release) {
		return fmt.Errorf("Error: %s, named by %s, is JDK %s, and cortado supports JDK %v: choose one with --jdk=DIR or JAVA_HOME",
			home, origin, version, strings.Trim(fmt.Sprint(supportedReleases), "[]"))
	}
	o.JDK, o.Release = home, release
	return nil
}

// IsJDK reports whether a folder holds a class library.
func IsJDK(home string) bool {
	_, err := os.Stat(filepath.Join(home, "lib", "modules"))
	return err == nil
}

func locateJDK(named string) (home, origin string, err error) {
	if named != "" {
		return named, "--jdk", nil
	}
	if home = os.Getenv("JAVA_HOME"); home != "" {
		return home, "JAVA_HOME", nil
	}
	java, err := exec.LookPath("java")
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		return "", "", errors.New("Error: no JDK found: give --jdk=DIR, set JAVA_HOME, or put a JDK's java on PATH")
	}
	return filepath.Dir(filepath.Dir(java)), "the java on PATH", nil
}

func readVersion(home string) (string, error) {
	data, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(data)) {
		if value, ok := strings.CutPrefix(line, "JAVA_VERSION="); ok {
			return strings.Trim(value, "\"\r\n"), nil
		}
	}
	return "", errors.New("its release file has no JAVA_VERSION")
}
