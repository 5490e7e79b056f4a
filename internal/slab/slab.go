// Package slab cuts short strings and byte slices from larger blocks, which costs a fraction of
// allocating each. No byte is ever handed out twice, so a piece is as good as an allocation of its own.
package slab

import "unsafe"

// A Slab is the unused end of a block. The zero Slab is ready to use.
type Slab struct{ free []byte }

// blockSize is small, as one piece that the user keeps holds its whole block in memory.
const blockSize = 2048

// Room returns an empty slice to which n bytes can be appended, to be passed to [Slab.Keep].
func (s *Slab) Room(n int) []byte {
	if n >= len(s.free) {
		s.free = make([]byte, max(n+1, blockSize))
	}
	return s.free[:0]
}

// Keep hands out what has been appended to the latest Room, with no capacity to spare.
func (s *Slab) Keep(b []byte) []byte {
	s.free = s.free[len(b):]
	return b[:len(b):len(b)]
}

// Bytes hands out n zero bytes.
func (s *Slab) Bytes(n int) []byte { return s.Keep(s.Room(n)[:n]) }

// String turns a piece into a string. Nothing may write to it afterwards.
func String(piece []byte) string { return unsafe.String(unsafe.SliceData(piece), len(piece)) }
