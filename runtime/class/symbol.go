package class

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"cortado/frontend/classfile"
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
	symbol, _ := s.findOrAddLocked(text)
	delete(s.borrowed, layout.IDOf(symbol))
	return symbol
}

// symbolHome returns the table and the arenas that new symbols go to.
func (s *System) symbolHome() (table *layout.Table, texts, rows *layout.Arena) {
	if a := s.archive; a != nil {
		return &a.Symbols, &a.Fixed, &a.Fixed
	}
	return &s.tables.Symbols, s.tables.SymbolArena.Get(), s.boot.MutableArena.Get()
}

func (s *System) findOrAddLocked(text string) (symbol *layout.Symbol, added bool) {
	hash := hashText(text)
	if symbol = s.findSymbolLocked(text, hash); symbol != nil {
		return symbol, false
	}
	table, texts, rows := s.symbolHome()
	if free := s.freeSymbols[symbolRoom(len(text))]; len(free) > 0 {
		symbol, s.freeSymbols[symbolRoom(len(text))] = free[len(free)-1].In(s.memory), free[:len(free)-1]
		fillSymbol(symbol, text, hash)
	} else {
		symbol = newSymbol(texts, text, hash)
	}
	table.Add(rows, hash, uint32(layout.IDOf(symbol)))
	return symbol, true
}

// borrowLocked interns a text for the pool of a class that can be unloaded. The symbol is freed with the last such class
// that has it, unless anything else has interned it meanwhile.
func (s *System) borrowLocked(text string) *layout.Symbol {
	symbol, added := s.findOrAddLocked(text)
	if s.borrowed == nil {
		s.borrowed, s.freeSymbols = map[layout.ID[layout.Symbol]]uint32{}, map[int][]layout.ID[layout.Symbol]{}
	}
	if id := layout.IDOf(symbol); added || s.borrowed[id] > 0 {
		s.borrowed[id]++
	}
	return symbol
}

// returnSymbolsLocked gives back what the pool of a dead class has borrowed.
func (s *System) returnSymbolsLocked(pool *layout.ConstantPool) {
	table, _, _ := s.symbolHome()
	for i, tag := range pool.Tags.Slice() {
		id := layout.ID[layout.Symbol](pool.Values.Slice()[i])
		if tag != classfile.TagUtf8 || s.borrowed[id] == 0 {
			continue
		}
		if s.borrowed[id]--; s.borrowed[id] == 0 {
			delete(s.borrowed, id)
			removeValue(table, id.In(s.memory).Hash, uint32(id))
			room := symbolRoom(int(id.In(s.memory).Length))
			s.freeSymbols[room] = append(s.freeSymbols[room], id)
		}
	}
}

// symbolRoom returns the bytes that are set aside for a text. It is coarser for long ones, so that their room is reused.
func symbolRoom(length int) int {
	step := max(4, 1<<bits.Len(uint(length))/16)
	return (length + step - 1) &^ (step - 1)
}

func newSymbol(a *layout.Arena, text string, hash uint32) *layout.Symbol {
	symbol := layout.NewWithTrailing[layout.Symbol, byte](a, symbolRoom(len(text)))
	fillSymbol(symbol, text, hash)
	return symbol
}

func fillSymbol(symbol *layout.Symbol, text string, hash uint32) {
	symbol.Hash, symbol.Length = hash, uint32(len(text))
	copy(layout.Trailing[byte](symbol, len(text)), text)
}

// privateSymbol returns a symbol that nothing looks up by name, and that is freed with its arena.
func privateSymbol(a *layout.Arena, text string) *layout.Symbol {
	return newSymbol(a, text, hashText(text))
}

func removeValue(table *layout.Table, hash, value uint32) {
	for row := range table.Matches(hash) {
		if row.Value == value {
			table.Remove(row)
			return
		}
	}
}
