package classpath

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cortado/frontend/classfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func TestFindJDK(t *testing.T) {
	root := must(filepath.EvalSymlinks(t.TempDir()))
	write(t, root+"/17/release", "IMPLEMENTOR=\"X\"\r\nJAVA_VERSION=\"17.0.2\"\r\n")
	write(t, root+"/17/bin/java", "")
	write(t, root+"/8/release", "JAVA_VERSION=\"1.8.0_292\"\n")
	if err := os.Symlink(root+"/17/bin/java", root+"/java"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ flag, home, path, want string }{
		{flag: root + "/17", home: root + "/8"},
		{home: root + "/17"},
		{path: root},
		{want: "no JDK found"},
		{home: root + "/8", path: root, want: "(from JAVA_HOME) is JDK 1.8.0_292, which is not supported"},
		{flag: root, want: "(from --jdk) is not a JDK"},
	} {
		t.Setenv("JAVA_HOME", c.home)
		t.Setenv("PATH", c.path)
		jdk, err := FindJDK(c.flag)
		if c.want == "" && (err != nil || *jdk != JDK{root + "/17", 17, "17.0.2", "17.0.2", "X"}) ||
			c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %+v, %v", c, jdk, err)
		}
	}
}

func TestImage(t *testing.T) {
	image := must(OpenBoot(must(FindJDK("")))).Image
	for pkg, want := range map[string]string{"java/lang": "java.base", "java/sql": "java.sql", "java": "", "no/such": "", "": ""} {
		if got := image.ModuleOf(pkg); got != want {
			t.Errorf("package %q is in %q, want %q", pkg, got, want)
		}
	}
	var file classfile.File
	if err := file.Parse(must(image.ReadClass("java.sql", "java/sql/Date", nil)), classfile.Options{}); err != nil || file.SuperName() != "java/util/Date" {
		t.Errorf("java/sql/Date: %v", err)
	}
	if _, err := image.ReadClass("java.base", "java/sql/Date", nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a class of another module: %v", err)
	}
}

func TestCompressedImages(t *testing.T) {
	jdk := must(FindJDK(""))
	plain := must(OpenImage(jdk.ImagePath()))
	for _, level := range []string{"1", "2"} {
		home := filepath.Join(t.TempDir(), "jdk")
		jlink := exec.Command(filepath.Join(jdk.Home, "bin", "jlink"), "--add-modules=java.base", "--compress="+level+":filter=/java.base/java/util/zip/*", "--output", home)
		if output, err := jlink.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		image, compressed := must(OpenBoot(must(FindJDK(home)))).Image, 0
		for module, class := range image.Classes {
			if l, _ := image.locate("/", module, "/", class, classSuffix); l[locationCompressedSize] == 0 {
				continue
			}
			if compressed++; !bytes.Equal(must(image.ReadClass(module, class, nil)), must(plain.ReadClass(module, class, nil))) {
				t.Errorf("level %s: %s differs", level, class)
			}
		}
		if compressed == 0 {
			t.Errorf("level %s: nothing was compressed", level)
		}
	}
}

func TestPatchesAndAppendedPaths(t *testing.T) {
	root := t.TempDir()
	jar := bytes.NewBufferString("#!/bin/sh\nexit 1\n")
	archive := zip.NewWriter(jar)
	for _, name := range []string{"p/Both.class", "p/中.class", "java/lang/Void.class"} {
		must(must(archive.Create(name)).Write([]byte("jar")))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	write(t, root+"/a b.jar", jar.String())
	write(t, root+"/classes/p/Both.class", "folder")
	write(t, root+"/Outside.class", "outside")
	boot := must(OpenBoot(must(FindJDK(""))))
	boot.Appended.Append(root + "/missing:" + root + "/Outside.class:" + root + "/classes:" + root + "/a b.jar")
	for class, want := range map[string]string{"p/Both": "folder", "p/中": "jar", "p/None": "", "../Outside": ""} {
		if data, _, err := boot.Appended.ReadClass(class); string(data) != want || want == "" && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %q, %v", class, data, err)
		}
	}
	boot.Patch("java.base", root+"/a b.jar")
	for class, want := range map[string]string{"java/lang/Void": root + "/a b.jar", "java/lang/Object": ""} {
		if _, patch, err := boot.ReadClass("java.base", class, nil); err != nil || patch != want {
			t.Errorf("%s: from %q, %v", class, patch, err)
		}
	}
}

// tinyImage returns an image whose one resource is /m/p/C.class, compressed with compact-cp.
func tinyImage() []byte {
	const texts = "\x00m\x00p\x00C\x00class\x00compact-cp\x00"
	words := func(out []byte, values ...uint32) []byte {
		return must(binary.Append(out, binary.LittleEndian, values))
	}
	content := append(words(nil, compressedMagic, 0, 0, 100, 0, uint32(strings.Index(texts, "compact")), 0), "\x01header..\x00\x02\x17\xa1"...)
	location := []byte{locationModule << 3, 1, locationParent << 3, 3, locationBase << 3, 5, locationExtension << 3, 7, locationCompressedSize << 3, byte(len(content)), 0}
	data := words(nil, imageMagic, imageMajorVersion<<16, 0, 1, 1, uint32(len(location)), uint32(len(texts)), 0xffffffff, 0)
	return append(append(append(data, location...), texts...), content...)
}

func FuzzImage(f *testing.F) {
	seed := tinyImage()
	if data, err := must(newImage(seed, bytes.NewReader(seed))).ReadClass("m", "p/C", nil); string(data) != "header..\x00\x02\x01\x00\x01m" {
		f.Fatalf("the seed gives %q, %v", data, err)
	}
	f.Add(seed)
	f.Fuzz(func(_ *testing.T, data []byte) {
		if image, err := newImage(data, bytes.NewReader(data)); err == nil {
			image.ModuleOf("p")
			for module, class := range image.Classes {
				_, _ = image.ReadClass(module, class, nil)
			}
		}
	})
}
