package image

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"cortado/runtime/options"
)

func TestWarmupJarIsCurrent(t *testing.T) {
	jar, err := zip.NewReader(bytes.NewReader(warmupJar), int64(len(warmupJar)))
	if err != nil {
		t.Fatal(err)
	}
	packed, _ := fs.ReadFile(jar, "Warmup.java")
	if source, err := os.ReadFile("warmup/Warmup.java"); err != nil || !bytes.Equal(packed, source) {
		t.Error("warmup.jar is out of date: run go generate ./runtime/image", err)
	}
}

func TestOptionsThatRuleOutAnImage(t *testing.T) {
	for flags, usable := range map[string]bool{
		"-Xmx64m -Xss2m -ea -ea:com.example... -Dx.y=1 -XX:+VerifyJIT": true,
		"-esa": false, "-ea:java.util...": false, "-Xrs": false, "-verbose:class": false, "-Xcomp": false, "-Xshare:off": false,
		"--add-opens=java.base/java.lang=ALL-UNNAMED": true, "--module-path=x": false, "-Xbootclasspath/a:x": false,
	} {
		o, err := options.Parse(strings.Fields(flags)...)
		if err != nil {
			t.Fatal(err)
		}
		o.Launcher = "cortado"
		if got := checkCaching(o) == nil && checkOptions(o) == nil; got != usable {
			t.Errorf("%s: usable is %v", flags, got)
		}
	}
}
