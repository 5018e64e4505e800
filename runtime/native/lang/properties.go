package lang

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/release"
	"cortado/runtime/thread"
)

//cortado:native jdk/internal/util/SystemProps$Raw.vmProperties()[Ljava/lang/String;
func vmProperties(t *thread.Thread) *layout.Object {
	var pairs []string
	for _, p := range t.VM.Options.Properties {
		pairs = append(pairs, p.Key, p.Value)
	}
	return t.NewStrings(pairs)
}

var (
	rawProperties = thread.Class{Name: "jdk/internal/util/SystemProps$Raw"}
	stringArray   = thread.Class{Name: "[Ljava/lang/String;"}
)

// platformProperties puts each value at the index in the JDK's constant of the same name, as in _os_name_NDX.
//
//cortado:native jdk/internal/util/SystemProps$Raw.platformProperties()[Ljava/lang/String;
func platformProperties(t *thread.Thread) *layout.Object {
	raw := rawProperties.Get(t)
	constant := func(f *layout.Field) int { return int(layout.Offset[int32](f.Offset).Get(raw.MirrorObject())) }
	values, err := Platform(t.VM.Release)
	if err != nil {
		t.Throw("java/lang/Error", "Properties init: Could not determine current working directory.")
	}
	array := t.Handle(t.NewArray(stringArray.Get(t), constant(thread.FieldOf(raw, "FIXED_LENGTH"))))
	for name, value := range values {
		if f := raw.DeclaredField("_" + name + "_NDX"); f != nil && value != "" {
			text := t.NewString(value)
			array.Get().SetAt(constant(f), text)
		}
	}
	return array.Get()
}

// Platform returns the system properties that come from the machine and the environment, with underscores for dots.
// It fails if the working folder is gone.
func Platform(r *release.Release) (map[string]string, error) {
	folder, err := unix.Getwd()
	if err != nil {
		return nil, os.NewSyscallError("getcwd", err)
	}
	var system unix.Utsname
	_ = unix.Uname(&system) // it fails only for a bad pointer
	user, home, known := libc.User()
	if !known {
		user, home = "?", "?"
	}
	locale := libc.SelectLocale()
	encoding := javaEncoding(locale.Encoding)
	values := map[string]string{
		"file_separator": "/", "path_separator": ":", "line_separator": "\n", "java_io_tmpdir": "/tmp",
		"os_name": "Linux", "os_arch": "amd64", "os_version": unix.ByteSliceToString(system.Release[:]),
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
		"file_encoding": encoding, "sun_jnu_encoding": encoding, "native_encoding": encoding,
		"user_dir": folder, "user_home": home, "user_name": user,
	}
	addLocale(values, "format_", locale.Format)
	addLocale(values, "display_", locale.Display)
	for fd, name := range r.TerminalEncodings {
		if _, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil && name != "" {
			values[name] = encoding
		}
	}
	return values, nil
}

func javaEncoding(codeset string) string {
	if codeset == "EUC-JP" {
		return "EUC-JP-LINUX"
	}
	return codeset
}

// addLocale splits a name of the form language_COUNTRY.encoding@modifier.
func addLocale(values map[string]string, prefix, name string) {
	name, modifier, _ := strings.Cut(name, "@")
	name, _, _ = strings.Cut(name, ".")
	language, country, _ := strings.Cut(name, "_")
	if language == "C" || language == "POSIX" {
		language = "en"
		if values["file_encoding"] != "UTF-8" {
			country = "US"
		}
	}
	values[prefix+"language"], values[prefix+"country"] = language, country
	switch modifier {
	case "latin":
		values[prefix+"script"] = "Latn"
	case "cyrillic":
		values[prefix+"script"] = "Cyrl"
	case "devanagari":
		values[prefix+"script"] = "Deva"
	case "valencia":
		values[prefix+"variant"] = modifier
	}
}
