package class

import (
	"github.com/cespare/xxhash/v2"

	"cortado/runtime/layout"
)

func hashText(text string) uint32 { return uint32(xxhash.Sum64String(text)) }

// Symbol returns the interned symbol for a text in modified UTF-8.
func (s *System) Symbol(text string) *layout.Symbol {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.internLocked(text)
}

// FindSymbol returns the interned symbol for a text, or nil if nothing has that name.
func (s *System) FindSymbol(text string) *layout.Symbol {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.findSymbolLocked(text, hashText(text))
}

func (s *System) findSymbolLocked(text string, hash uint32) *layout.Symbol {
	if s.archive != nil {
		if symbol := s.findSymbolIn(&s.archive.Symbols, text, hash); symbol != nil {
			return symbol
		}
	}
	return s.findSymbolIn(&s.tables.Symbols, text, hash)
}

func (s *System) findSymbolIn(table *layout.Table, text string, hash uint32) *layout.Symbol {
	for row := range table.Matches(hash) {
		if symbol := layout.ID[layout.Symbol](row.Value).In(s.memory); symbol.String() == text {
			return symbol
		}
	}
	return nil
}

func (s *System) internLocked(text string) *layout.Symbol {
	hash := hashText(text)
	symbol := s.findSymbolLocked(text, hash)
	if symbol == nil {
		table, texts, rows := &s.tables.Symbols, s.tables.SymbolArena.Get(), s.boot.MutableArena.Get()
		if a := s.archive; a != nil {
			table, texts, rows = &a.Symbols, &a.Fixed, &a.Fixed
		}
		symbol = newSymbol(texts, text, hash)
		table.Add(rows, hash, uint32(layout.IDOf(symbol)))
	}
	return symbol
}

func newSymbol(a *layout.Arena, text string, hash uint32) *layout.Symbol {
	symbol := layout.NewWithTrailing[layout.Symbol, byte](a, len(text))
	symbol.Hash, symbol.Length = hash, uint32(len(text))
	copy(layout.Trailing[byte](symbol, len(text)), text)
	return symbol
}

// privateSymbol returns a symbol that nothing looks up by name, and that is freed with its arena.
func privateSymbol(a *layout.Arena, text string) *layout.Symbol {
	return newSymbol(a, text, hashText(text))
}
