package options

import (
	"fmt"
	"slices"
	"strings"
)

// A Command is what -XX:CompileCommand asks for the methods that match its pattern.
type Command uint8

// The compile commands.
const (
	CommandExclude Command = iota
	CommandCompileOnly
	CommandInline
	CommandDontInline
	CommandPrint
)

var commandNames = [...]string{"exclude", "compileonly", "inline", "dontinline", "print"}

type compileCommand struct {
	command Command
	pattern Pattern
}

// A Pattern selects methods by class and name. In either part, * stands for any text.
type Pattern struct{ class, method string }

// ParsePattern reads "java.lang.String::index*", or the same as "java/lang/String.index*" or
// "java/lang/String,index*". A descriptor after the name is dropped.
func ParsePattern(text string) (Pattern, error) {
	name, _, _ := strings.Cut(strings.TrimSpace(text), "(")
	class, method, ok := strings.Cut(name, "::")
	if i := strings.LastIndexAny(name, "., "); !ok && i >= 0 {
		class, method = name[:i], name[i+1:]
	}
	if name == "*" {
		class, method = "*", "*"
	}
	if class == "" || method == "" {
		return Pattern{}, fmt.Errorf("%q is not a method pattern such as java.lang.String::index*", text)
	}
	return Pattern{strings.ReplaceAll(class, ".", "/"), method}, nil
}

// Matches reports whether the pattern selects a method. The class name may use dots or slashes.
func (p Pattern) Matches(class, method string) bool {
	return matchWildcards(p.method, method) && matchWildcards(p.class, strings.ReplaceAll(class, ".", "/"))
}

func matchWildcards(pattern, text string) bool {
	prefix, pattern, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || !wild {
		return ok && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
		pattern = rest
	}
}

func (o *Options) addCommand(text string) error {
	name, rest := text, ""
	if i := strings.IndexAny(text, ", "); i >= 0 {
		name, rest = text[:i], text[i+1:]
	}
	if name == "quiet" {
		return nil // commands are never echoed
	}
	command := slices.Index(commandNames[:], strings.ToLower(name))
	if command < 0 {
		return fmt.Errorf("the command must be one of %s", strings.Join(commandNames[:], ", "))
	}
	pattern, err := ParsePattern(rest)
	if err == nil {
		o.commands = append(o.commands, compileCommand{Command(command), pattern})
	}
	return err
}

// HasCommand reports whether the command was given for any pattern.
func (o *Options) HasCommand(command Command) bool {
	return slices.ContainsFunc(o.commands, func(c compileCommand) bool { return c.command == command })
}

// Commanded reports whether the command was given for this method.
func (o *Options) Commanded(command Command, class, method string) bool {
	return slices.ContainsFunc(o.commands, func(c compileCommand) bool {
		return c.command == command && c.pattern.Matches(class, method)
	})
}

// MayCompile reports whether the exclude and compileonly commands let a method be compiled.
func (o *Options) MayCompile(class, method string) bool {
	return !o.Commanded(CommandExclude, class, method) &&
		(!o.HasCommand(CommandCompileOnly) || o.Commanded(CommandCompileOnly, class, method))
}

// Prints reports whether a printing flag such as PrintIR applies to a method: the flag is on, and
// the method is among those of the print commands, if there are any. A print command with neither
// PrintIR nor TraceFrames implies PrintAssembly.
func (o *Options) Prints(flag BoolFlag, class, method string) bool {
	if !o.HasCommand(CommandPrint) {
		return o.Bool(flag)
	}
	implied := flag == PrintAssembly && !o.IsSet(PrintAssembly) && !o.Bool(PrintIR) && !o.Bool(TraceFrames)
	return (o.Bool(flag) || implied) && o.Commanded(CommandPrint, class, method)
}
