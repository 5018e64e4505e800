package test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the parts of the project from the top down. A package may import its own part and
// those on later lines.
var layers = [][]string{
	{"cmd", "test"},
	{"bench"},
	{"runtime/vm"},
	{"runtime"},
	{"backend/amd64", "frontend"},
	{"runtime/layout", "runtime/options"},
	{"frontend/classfile"},
	{"frontend/bytecode", "ssa"},
}

// onlyImporter confines a library to one package.
var onlyImporter = map[string]string{"github.com/twitchyliquid64/golang-asm": "backend/amd64/asm"}

func within(path, part string) bool { return strings.HasPrefix(path+"/", part+"/") }

// partOf returns the most specific part that holds a package, and its line.
func partOf(path string) (part string, depth int) {
	for i, parts := range layers {
		for _, candidate := range parts {
			if within(path, candidate) && len(candidate) > len(part) {
				part, depth = candidate, i
			}
		}
	}
	return part, depth
}

func TestImportsRunOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], "cortado/")
		for _, path := range paths[1:] {
			if !mayImport(from, path) {
				t.Errorf("%s may not import %s", from, path)
			}
		}
	}
}

func mayImport(from, path string) bool {
	for library, importer := range onlyImporter {
		if within(path, library) {
			return within(from, importer)
		}
	}
	to, ours := strings.CutPrefix(path, "cortado/")
	if !ours {
		return true
	}
	fromPart, fromDepth := partOf(from)
	toPart, toDepth := partOf(to)
	return toPart != "" && (toPart == fromPart || toDepth > fromDepth)
}

func TestLauncherLeavesOutCostlyLibraries(t *testing.T) {
	listing, err := exec.Command("go", "list", "-deps", "../cmd/cortado").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, library := range []string{"net/http", "gonum.org/v1/plot", "testing"} {
		if slices.Contains(strings.Fields(string(listing)), library) {
			t.Errorf("%s would run its initialisers at every start of the launcher", library)
		}
	}
}
