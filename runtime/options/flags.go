package options

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A BoolFlag names a flag given as -XX:+Name or -XX:-Name.
type BoolFlag uint8

// An IntFlag names a flag that holds a count or a size in bytes.
type IntFlag uint8

// A FloatFlag names a flag that holds a fraction.
type FloatFlag uint8

// A TextFlag names a flag that holds a string.
type TextFlag uint8

// A Flag names a flag of any type.
type Flag interface{ index() int }

func (f BoolFlag) index() int  { return int(f) }
func (f IntFlag) index() int   { return int(f) }
func (f FloatFlag) index() int { return int(f) }
func (f TextFlag) index() int  { return int(f) }

type kind uint8

const (
	boolKind kind = iota
	intKind
	sizeKind
	floatKind // kept in units of 1/floatScale
	textKind
	listKind // text to which each use adds a line
)

const (
	on         = 1
	floatScale = 1_000_000
)

func (k kind) String() string {
	return [...]string{"bool", "intx", "size_t", "double", "ccstr", "ccstrlist"}[k]
}

// A row describes one flag.
type row struct {
	name     string
	kind     kind
	value    int64 // the default
	min, max int64
	tunes    bool // setting it makes the run an experiment: see Options.Experiment
	help     string
}

// A setting is a flag's value in one VM.
type setting struct {
	number int64
	text   string
	given  bool
}

// Bool returns the value of a boolean flag.
func (o *Options) Bool(f BoolFlag) bool { return o.flags[f].number != 0 }

// Int returns the value of a count, or of a size in bytes.
func (o *Options) Int(f IntFlag) int { return int(o.flags[f].number) }

// Float returns the value of a fractional flag.
func (o *Options) Float(f FloatFlag) float64 { return float64(o.flags[f].number) / floatScale }

// Text returns the value of a string flag.
func (o *Options) Text(f TextFlag) string { return o.flags[f].text }

// IsSet reports whether the user gave the flag a value.
func (o *Options) IsSet(f Flag) bool { return o.flags[f.index()].given }

// SetBool sets a flag as the user would.
func (o *Options) SetBool(f BoolFlag, value bool) {
	o.flags[f] = setting{given: true}
	if value {
		o.flags[f].number = on
	}
}

// SetInt sets a flag as the user would, without checking its range.
func (o *Options) SetInt(f IntFlag, value int) {
	o.flags[f] = setting{number: int64(value), given: true}
}

// Experiment reports whether the user chose an execution mode, a threshold or an optimisation
// switch. Such a run uses no cached code or profile, so that it measures only what was set.
func (o *Options) Experiment() bool {
	for i := range table {
		if table[i].tunes && o.flags[i].given {
			return true
		}
	}
	return o.Mode != Mixed || len(o.commands) > 0
}

// A FlagValue is a flag as the user sees it.
type FlagValue struct {
	Name, Type, Value string
	Given             bool
}

// Flags returns every flag, sorted by name.
func (o *Options) Flags() []FlagValue {
	values := make([]FlagValue, len(table))
	for i := range table {
		r := &table[i]
		values[i] = FlagValue{r.name, r.kind.String(), r.format(o.flags[i]), o.flags[i].given}
	}
	slices.SortFunc(values, func(a, b FlagValue) int { return strings.Compare(a.Name, b.Name) })
	return values
}

// PrintFlags writes the listing of -XX:+PrintFlagsFinal, in the columns that scripts parse.
func (o *Options) PrintFlags(w io.Writer) {
	fmt.Fprintln(w, "[Global flags]")
	for _, f := range o.Flags() {
		origin := "default"
		if f.Given {
			origin = "command line"
		}
		fmt.Fprintf(w, "%9s %-40s = %-30s {product} {%s}\n", f.Type, f.Name, f.Value, origin)
	}
}

func (r *row) format(s setting) string {
	switch r.kind {
	case boolKind:
		return strconv.FormatBool(s.number != 0)
	case floatKind:
		return strconv.FormatFloat(float64(s.number)/floatScale, 'f', -1, 64)
	case textKind, listKind:
		return strings.ReplaceAll(s.text, "\n", " ")
	default:
		return strconv.FormatInt(s.number, 10)
	}
}

// applyFlag handles what follows "-XX:".
func (o *Options) applyFlag(text string) error {
	name, value, hasValue := strings.Cut(text, "=")
	sign := strings.HasPrefix(name, "+") || strings.HasPrefix(name, "-")
	if sign {
		name = name[1:]
	}
	i := slices.IndexFunc(table[:], func(r row) bool { return r.name == name })
	switch {
	case i < 0:
		return checkAccepted(name)
	case table[i].kind == boolKind && (!sign || hasValue):
		return fmt.Errorf("Improperly specified VM option '%s': write -XX:+%s or -XX:-%[2]s", text, name)
	case table[i].kind == boolKind:
		o.SetBool(BoolFlag(i), text[0] == '+')
		return nil
	case sign || !hasValue:
		return fmt.Errorf("Improperly specified VM option '%s': write -XX:%s=VALUE", text, name)
	}
	if err := o.setValue(i, value); err != nil {
		return fmt.Errorf("Improperly specified VM option '%s': %w", text, err)
	}
	return nil
}

func (o *Options) setValue(i int, value string) error {
	r, s := &table[i], setting{given: true}
	var err error
	switch r.kind {
	case textKind:
		s.text = value
	case listKind:
		s.text = strings.TrimPrefix(o.flags[i].text+"\n"+value, "\n")
		err = o.addCommand(value)
	case floatKind:
		s.number, err = parseFraction(value)
	default:
		s.number, err = ParseSize(value)
	}
	switch {
	case err != nil:
		return err
	case r.max == MaxHeap && s.number > MaxHeap:
		return errors.New("32-bit references reach at most 32 GiB")
	case s.number < r.min || s.number > r.max:
		return fmt.Errorf("the value must be from %s to %s", r.format(setting{number: r.min}), r.format(setting{number: r.max}))
	}
	o.flags[i] = s
	return nil
}

func parseFraction(text string) (int64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a number in range", text)
	}
	return int64(math.Round(value * floatScale)), nil
}

// ParseSize reads a decimal or 0x-prefixed integer with an optional suffix k, m, g or t.
func ParseSize(text string) (int64, error) {
	digits, shift, base := strings.ToLower(text), 0, 10
	if n := len(digits); n > 0 {
		if unit := strings.IndexByte("kmgt", digits[n-1]); unit >= 0 {
			digits, shift = digits[:n-1], 10*(unit+1)
		}
	}
	if rest, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = rest, 16
	}
	value, err := strconv.ParseInt(digits, base, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("%q is not a whole number with an optional k, m, g or t", text)
	}
	if err != nil || value<<shift>>shift != value {
		return 0, fmt.Errorf("%s is too large", text)
	}
	return value << shift, nil
}

// SetFlag applies what would follow "-XX:" to a running VM, whose threads must be stopped.
func (o *Options) SetFlag(text string) error { return o.applyFlag(text) }
