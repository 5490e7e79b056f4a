package call

import "github.com/hegel/hegel/internal/raw"

// An Arena hands out frames and takes them all back at once, so that a warm run allocates none.
// A frame may hold stale values.
type Arena struct {
	layout *Layout
	stride uintptr
	chunks []raw.Addr // chunk i holds firstChunk<<i frames
	chunk  int        // the number in use
	next   raw.Addr
	left   int
}

const firstChunk = 16

// NewArena returns an arena that hands out frames in runs of width.
func NewArena(l *Layout, width int) Arena {
	return Arena{layout: l, stride: l.Size() * uintptr(width)}
}

// Peek returns the frame that [Arena.Keep] would hand out.
func (a *Arena) Peek() raw.Addr {
	if a.left == 0 {
		a.grow()
	}
	return a.next
}

// Keep hands out the frame last returned by Peek.
func (a *Arena) Keep() {
	if a.left--; a.left > 0 {
		a.next = a.next.Add(a.stride)
	}
}

// Reset takes back every frame.
func (a *Arena) Reset() { a.chunk, a.left = 0, 0 }

func (a *Arena) grow() {
	a.left = firstChunk << a.chunk
	if a.chunk == len(a.chunks) {
		a.chunks = append(a.chunks, a.layout.New(a.left*int(a.stride/a.layout.Size())))
	}
	a.next = a.chunks[a.chunk]
	a.chunk++
}
