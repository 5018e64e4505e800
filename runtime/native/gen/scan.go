package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"cortado/frontend/bytecode"
)

const directive = "//cortado:native "

// A conversion says how a Go type stands for a Java one.
type conversion struct {
	descriptor string // or its start
	in, out    string // formats: from a thread.Value, and to one
}

var conversions = map[string]conversion{
	"bool":           {"Z", "%s.Bool()", "thread.Bool(%s)"},
	"int8":           {"B", "int8(%s)", "thread.Int(int32(%s))"},
	"uint16":         {"C", "uint16(%s)", "thread.Int(int32(%s))"},
	"int16":          {"S", "int16(%s)", "thread.Int(int32(%s))"},
	"int32":          {"I", "%s.Int()", "thread.Int(%s)"},
	"int":            {"I", "int(%s.Int())", "thread.Int(int32(%s))"},
	"libc.Address":   {"J", "libc.Address(%s)", "thread.Value(%s)"},
	"posix.FD":       {"Ljava/io/FileDescriptor;", "posix.FDOf(t, %s.Object(t))", ""},
	"int64":          {"J", "%s.Long()", "thread.Long(%s)"},
	"float32":        {"F", "%s.Float()", "thread.Float(%s)"},
	"float64":        {"D", "%s.Double()", "thread.Double(%s)"},
	"*layout.Object": {"L", "%s.Object(t)", "thread.Ref(%s)"},
	"thread.Handle":  {"L", "t.Handle(%s.Object(t))", "%s.Value()"},
	"string":         {"Ljava/lang/String;", "thread.GoString(t.NonNull(%s.Object(t)))", "thread.Ref(t.NewString(%s))"},
	"*layout.Class":  {"Ljava/lang/Class;", "%s.Class(t)", "thread.Mirror(%s)"},
}

// A nativePackage is what one folder declares.
type nativePackage struct {
	name       string
	underlying map[string]string // of its named types
	calls      map[string]string // the body of each key's adapter
}

func scan(folder string) (*nativePackage, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return nil, err
	}
	p := &nativePackage{underlying: map[string]string{}, calls: map[string]string{}}
	positions := token.NewFileSet()
	var functions []*ast.FuncDecl
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || filepath.Base(path) == outputName {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		p.name = file.Name.Name
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				p.underlying[node.Name.Name] = types.ExprString(node.Type)
			case *ast.FuncDecl:
				if node.Doc != nil {
					functions = append(functions, node)
				}
			}
		}
	}
	for _, f := range functions {
		for _, comment := range f.Doc.List {
			if key, ok := strings.CutPrefix(comment.Text, directive); ok {
				if err := p.add(key, f); err != nil {
					return nil, fmt.Errorf("%s: %s: %w", positions.Position(comment.Pos()), key, err)
				}
			}
		}
	}
	return p, nil
}

func typeNames(fields *ast.FieldList) []string {
	if fields == nil {
		return nil
	}
	var names []string
	for _, field := range fields.List {
		names = append(names, slices.Repeat([]string{types.ExprString(field.Type)}, max(len(field.Names), 1))...)
	}
	return names
}

// add checks a function against a key and records its adapter.
func (p *nativePackage) add(key string, f *ast.FuncDecl) error {
	class, _, _ := strings.Cut(key, ".")
	open := strings.IndexByte(key, '(')
	if _, twice := p.calls[key]; twice || open < 0 || !strings.Contains(key, ")") {
		return errors.New("the key is malformed or repeated")
	}
	descriptor := key[open:]
	arguments, err := p.arguments(class, descriptor, typeNames(f.Type.Params))
	if err != nil {
		return err
	}
	call := fmt.Sprintf("%s(%s)", f.Name.Name, strings.Join(arguments, ", "))
	switch results, result := typeNames(f.Type.Results), bytecode.ReturnType(descriptor); {
	case result == "V" && len(results) == 0:
		p.calls[key] = call + "\nreturn 0"
	case len(results) != 1:
		return errors.New("the result does not match")
	default:
		c, err := p.conversion(results[0], result)
		p.calls[key] = "return " + fmt.Sprintf(c.out, call)
		return err
	}
	return nil
}

func (p *nativePackage) arguments(class, descriptor string, goTypes []string) ([]string, error) {
	var arguments []string
	if len(goTypes) > 0 && goTypes[0] == "*thread.Thread" {
		arguments, goTypes = append(arguments, "t"), goTypes[1:]
	}
	var javaTypes, values []string
	if len(goTypes) == bytecode.ParameterCount(descriptor)+1 {
		javaTypes, values = append(javaTypes, "L"+class+";"), append(values, "a.This()")
	}
	slot := 0
	for parameter := range bytecode.Parameters(descriptor) {
		slot += bytecode.KindOf(parameter[0]).Slots()
		javaTypes, values = append(javaTypes, parameter), append(values, fmt.Sprintf("a.Slot(%d)", slot-1))
	}
	if len(goTypes) != 0 && len(goTypes) != len(javaTypes) {
		return nil, errors.New("the number of parameters does not match")
	}
	for i, goType := range goTypes {
		c, err := p.conversion(goType, javaTypes[i])
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, fmt.Sprintf(c.in, values[i]))
	}
	return arguments, nil
}

func (p *nativePackage) conversion(goType, javaType string) (conversion, error) {
	c, ok := conversions[goType]
	if under := p.underlying[goType]; !ok {
		c, ok = conversions[under]
		c.in, c.out = goType+"("+c.in+")", strings.Replace(c.out, "%s", under+"(%s)", 1)
	}
	if !ok || !strings.HasPrefix(strings.Replace(javaType, "[", "L[", 1), c.descriptor) {
		return c, fmt.Errorf("%s cannot stand for %s", goType, javaType)
	}
	return c, nil
}
