package bench

import (
	"fmt"
	"slices"
	"strings"
)

// A Setting is a VM with its flags.
type Setting struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
	Value   string   `json:"value,omitempty"` // of the flag that a sweep varies

	rehearsals int // untimed runs that fill the warm cache
}

// The names of the settings of a comparison.
const (
	Interpreter = "interpreter"
	Cold        = "jit-cold"
	Warm        = "jit-warm"
	HotSpot     = "hotspot"
)

const noWarmCache = "-XX:-UseWarmCache"

// Comparison returns the named settings, given the commands that start cortado and HotSpot.
func Comparison(names, cortado, hotSpot []string) ([]Setting, error) {
	var settings []Setting
	for i, name := range names {
		s := Setting{Name: name}
		switch name {
		case Interpreter:
			s.Command = append(slices.Clone(cortado), "-Xint", noWarmCache)
		case Cold:
			s.Command = append(slices.Clone(cortado), noWarmCache)
		case Warm:
			s.Command, s.rehearsals = cortado, 2
		case HotSpot:
			s.Command = hotSpot
		default:
			return nil, fmt.Errorf("there is no setting %q; choose from %s, %s, %s and %s", name, Interpreter, Cold, Warm, HotSpot)
		}
		if !slices.Contains(names[:i], name) {
			settings = append(settings, s)
		}
	}
	return settings, nil
}

// Sweep returns a flag's name and a setting for each of its values, given a list such as
// -XX:CompileThreshold=1,100, -XX:Inline=true,false, -Xmx64m,1g or -Dkey=a,b.
func Sweep(list string, cortado []string) (flag string, settings []Setting, err error) {
	const sizeFlagLength = len("-Xmx")
	prefix := list[:strings.IndexByte(list, '=')+1]
	if prefix == "" && len(list) > sizeFlagLength && slices.Contains([]string{"-Xmx", "-Xms", "-Xmn", "-Xss"}, list[:sizeFlagLength]) {
		prefix = list[:sizeFlagLength]
	}
	flag = strings.TrimSuffix(prefix, "=")
	values := strings.Split(list[len(prefix):], ",")
	if prefix == "" || slices.Contains(values, "") {
		return "", nil, fmt.Errorf("%s is not a flag with a list of values, such as -XX:CompileThreshold=1,100 or -XX:Inline=true,false", list)
	}
	name, isXX := strings.CutPrefix(flag, "-XX:")
	for i, value := range values {
		argument := prefix + value
		if sign, isSwitch := map[string]string{"true": "+", "false": "-"}[value]; isSwitch && isXX {
			argument = "-XX:" + sign + name
		}
		if !slices.Contains(values[:i], value) {
			command := append(slices.Clone(cortado), noWarmCache, "-XX:+CITime", argument)
			settings = append(settings, Setting{Name: strings.TrimLeft(name, "-") + "=" + value, Command: command, Value: value})
		}
	}
	return strings.TrimLeft(name, "-"), settings, nil
}
