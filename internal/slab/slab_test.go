package slab

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPiecesNeverOverlap(t *testing.T) {
	var s Slab
	var texts []string
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n := rng.IntN(1 << rng.IntN(13))
		piece := s.Bytes(n)
		if piece == nil || cap(piece) != n || !bytes.Equal(piece, make([]byte, n)) {
			t.Fatalf("Bytes(%d) = %v, with capacity %d", n, piece, cap(piece))
		}
		texts = append(texts, String(s.Keep(append(s.Room(2*n), strings.Repeat("x", n)...))))
		for i := range piece {
			piece[i] = '!'
		}
	}
	for _, text := range texts {
		if strings.Trim(text, "x") != "" {
			t.Fatalf("a string became %q", text)
		}
	}
}
