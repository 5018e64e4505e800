package options

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/options.md")

const (
	manual     = "../../docs/options.md"
	tablesMark = "<!-- The tables below come from runtime/options: go test ./runtime/options -update -->\n"
)

func manualTables() string {
	var lines []string
	for i := range table {
		r := &table[i]
		usage, value := "`-XX:"+r.name+"=`", r.format(setting{number: r.value})
		if r.kind == boolKind {
			usage = "`-XX:±" + r.name + "`"
		}
		if r.tunes {
			value += " †"
		}
		lines = append(lines, fmt.Sprintf("| %s | %s | %s |\n", usage, value, r.help))
	}
	slices.SortFunc(lines, func(a, b string) int {
		return strings.Compare(strings.Replace(a, "±", "", 1), strings.Replace(b, "±", "", 1))
	})
	text := "\n| flag | default | effect |\n|---|---|---|\n" + strings.Join(lines, "") +
		"\n## HotSpot flags that change nothing\n\n| flags | why |\n|---|---|\n"
	for _, group := range accepted {
		text += fmt.Sprintf("| `%s` | %s |\n", strings.Join(strings.Fields(group.names), "` `"), group.effect)
	}
	return text
}

func TestManualListsEveryFlag(t *testing.T) {
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	prose, tables, _ := strings.Cut(string(page), tablesMark)
	if *update {
		if err := os.WriteFile(manual, []byte(prose+tablesMark+manualTables()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if tables != manualTables() {
		t.Error("docs/options.md is out of date: run go test ./runtime/options -update")
	}
}

func TestEveryFlagHasOneRow(t *testing.T) {
	seen := map[string]bool{}
	for i, r := range table {
		if r.name == "" || r.help == "" || seen[r.name] || (r.kind != boolKind && (r.value < r.min || r.value > r.max)) {
			t.Errorf("row %d is missing, repeated or out of its own range: %+v", i, r)
		}
		seen[r.name] = true
	}
}
