package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

const (
	byteOrderMark = "\ufeff"
	blanks        = " \t\f\r\n"
)

// words yields the launcher's arguments, opening each @file only when it is reached, so that an
// @word among the program's own arguments stays as it is.
type words struct {
	rest     []string
	fromFile []string // words of the current file, which are never expanded again
	literal  bool     // --disable-@files was seen
}

func (w *words) next() (word string, ok bool, err error) {
	for {
		switch {
		case len(w.fromFile) > 0:
			word, w.fromFile = w.fromFile[0], w.fromFile[1:]
		case len(w.rest) == 0:
			return "", false, nil
		case w.literal || len(w.rest[0]) < 2 || w.rest[0][0] != '@':
			word, w.rest = w.rest[0], w.rest[1:]
		case w.rest[0][1] == '@':
			word, w.rest = w.rest[0][1:], w.rest[1:]
		default:
			if w.fromFile, err = readArgumentFile(w.rest[0][1:]); err != nil {
				return "", false, err
			}
			w.rest = w.rest[1:]
			continue
		}
		if word != "--disable-@files" {
			return word, true, nil
		}
		w.literal = true
	}
}

func (w *words) remaining() []string { return append(w.fromFile, w.rest...) }

func readArgumentFile(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("Error: could not open `%s': %w", path, cause.Err)
	}
	text := string(data)
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("Error: the argument file `%s' is UTF-16 or binary: save it as UTF-8", path)
	}
	return splitArgumentFile(strings.TrimPrefix(text, byteOrderMark)), err
}

// splitArgumentFile splits at blanks. Outside quotes, # starts a comment, which also drops a word
// that it touches.
func splitArgumentFile(text string) (list []string) {
	var word []byte
	started := false
	for text != "" {
		c := text[0]
		switch text = text[1:]; {
		case c == '#':
			text, word, started = text[lineEnd(text):], word[:0], false
		case c == '"' || c == '\'':
			word, text = appendQuoted(word, text, c)
			started = true
		case strings.IndexByte(blanks, c) < 0:
			word, started = append(word, c), true
		case started:
			list, word, started = append(list, string(word)), word[:0], false
		}
	}
	if started {
		list = append(list, string(word))
	}
	return list
}

func lineEnd(text string) int {
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		return i
	}
	return len(text)
}

// appendQuoted reads up to the closing quote or the end of the line. A backslash escapes the next
// character; at the end of a line it joins the next one, without that line's indentation.
func appendQuoted(word []byte, text string, quote byte) (longer []byte, rest string) {
	for text != "" && text[0] != '\n' && text[0] != '\r' {
		c := text[0]
		switch text = text[1:]; {
		case c == quote:
			return word, text
		case c != '\\':
			word = append(word, c)
		case text == "" || text[0] == '\n' || text[0] == '\r':
			text = strings.TrimLeft(text, blanks)
		default:
			if c = text[0]; strings.IndexByte("nrtf", c) >= 0 {
				c = "\n\r\t\f"[strings.IndexByte("nrtf", c)]
			}
			word, text = append(word, c), text[1:]
		}
	}
	return word, text
}

// splitVariable splits an environment variable at blanks outside quotes. It has no escapes.
func splitVariable(text string) (list []string, ok bool) {
	for text = strings.TrimLeft(text, blanks); text != ""; text = strings.TrimLeft(text, blanks) {
		var word strings.Builder
		for text != "" && strings.IndexByte(blanks, text[0]) < 0 {
			piece, rest := text[:1], text[1:]
			if piece == `"` || piece == "'" {
				if piece, rest, ok = strings.Cut(rest, piece); !ok {
					return nil, false
				}
			}
			word.WriteString(piece)
			text = rest
		}
		list = append(list, word.String())
	}
	return list, true
}
