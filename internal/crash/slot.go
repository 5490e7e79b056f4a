package crash

import (
	"os"

	"github.com/hegel/hegel/engine"
)

// A slot is a Shape, two entries that are written in turn, and a ring of the seeds of invented cases:
// a goroutine that a case starts may bring the process down long after that case has ended.
//
// An entry is a sequence number, a seed, the lengths of a script and a guide, whether the case is
// Short, and then the choices.
const (
	shapeSize  = 16
	headSize   = 24
	choiceSize = 16
	maxChoices = 2046
	entrySize  = headSize + maxChoices*choiceSize
	ringAt     = shapeSize + 2*entrySize
	maxSeeds   = 1 << 14
	slotSize   = ringAt + 8*maxSeeds
)

// A Shape is the settings that, with a seed, decide an invented case.
type Shape struct{ Steps, MinWorkers, MaxWorkers int }

// A slot records the latest cases of one goroutine of a run.
type slot struct {
	key, data []byte
	noted     uint64
}

func entry(data []byte, n uint64) []byte { return data[shapeSize+n%2*entrySize:][:entrySize] }

func seed(data []byte, n uint64) []byte { return data[ringAt+n%maxSeeds*8:][:8] }

func (s *slot) begin(shape Shape) {
	for i, n := range [...]int{shape.Steps, shape.MinWorkers, shape.MaxWorkers} {
		order.PutUint32(s.data[4*i:], uint32(n))
	}
	clear(entry(s.data, 0)[:8])
	clear(entry(s.data, 1)[:8])
}

// note records c as the case that is about to run. One whose script is too long is passed over,
// which keeps the case from which that script came.
func (s *slot) note(c *engine.Case) {
	if len(c.Script)+len(c.Guide) > maxChoices {
		return
	}
	s.noted++
	if c.Script == nil && c.Guide == nil {
		order.PutUint64(seed(s.data, s.noted), c.Seed)
	} else {
		clear(seed(s.data, s.noted))
	}
	e := entry(s.data, s.noted)
	order.PutUint64(e[8:], c.Seed)
	order.PutUint32(e[16:], uint32(len(c.Script)))
	order.PutUint16(e[20:], uint16(len(c.Guide)))
	if e[22] = 0; c.Short {
		e[22] = 1
	}
	put(put(e[headSize:], c.Script), c.Guide)
	order.PutUint64(e, s.noted)
}

func put(dst []byte, tape engine.Tape) []byte {
	for i := range tape {
		c := &tape[i]
		order.PutUint64(dst, uint64(c.Value))
		order.PutUint32(dst[8:], c.Label)
		order.PutUint16(dst[12:], c.Depth)
		dst[14], dst[15] = byte(c.Kind), c.Worker
		dst = dst[choiceSize:]
	}
	return dst
}

func get(src []byte, n uint32) (tape engine.Tape, rest []byte) {
	for ; n > 0 && len(src) >= choiceSize; n-- {
		tape = append(tape, engine.Choice{
			Value: int64(order.Uint64(src)), Label: order.Uint32(src[8:]), Depth: order.Uint16(src[12:]),
			Kind: engine.Kind(src[14]), Worker: src[15],
		})
		src = src[choiceSize:]
	}
	return tape, src
}

// A Crash is what a dead process was running.
type Crash struct {
	Shape
	// Cases are the last, and then the one before it if there was one.
	Cases []engine.Case
	// Earlier are the seeds of the invented cases before those, latest first.
	Earlier []uint64

	key  Key
	path string
	slot int
}

func read(file *os.File, key uint64, index int) *Crash {
	c := &Crash{key: Key(key), path: file.Name(), slot: index}
	data := make([]byte, slotSize)
	if _, err := file.ReadAt(data, int64(keysSize+index*slotSize)); err != nil {
		return c
	}
	c.Shape = Shape{int(order.Uint32(data)), int(order.Uint32(data[4:])), int(order.Uint32(data[8:]))}
	last := max(order.Uint64(entry(data, 0)), order.Uint64(entry(data, 1)))
	for n := last; n > 0 && last-n < 2; n-- {
		e := entry(data, n)
		script, rest := get(e[headSize:], order.Uint32(e[16:]))
		guide, _ := get(rest, uint32(order.Uint16(e[20:])))
		c.Cases = append(c.Cases, engine.Case{Seed: order.Uint64(e[8:]), Script: script, Guide: guide, Short: e[22] == 1})
	}
	for back := uint64(2); back < min(last, maxSeeds); back++ {
		if earlier := order.Uint64(seed(data, last-back)); earlier != 0 {
			c.Earlier = append(c.Earlier, earlier)
		}
	}
	return c
}
