// Package reports fails in the ways whose reports the golden files beside it hold.
package reports

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

var enough = []hegel.Option{hegel.Seed(1), hegel.Cases(1000)}

type Buffer struct {
	Cap   int `hegel:"min=2,max=8"`
	items []int
}

func (b *Buffer) Rule_Push(v int) bool {
	if len(b.items) > b.Cap {
		return false
	}
	b.items = append(b.items, v)
	return true
}

func (b *Buffer) Invariant_Bounded() error {
	if len(b.items) > b.Cap {
		return fmt.Errorf("%d items in a buffer of %d", len(b.items), b.Cap)
	}
	return nil
}

func TestInvariant(t *testing.T) { hegel.Run(t, &Buffer{}, enough...) }

type Table struct{ rows [3]string }

func (tb *Table) row(i uint8) string       { return tb.rows[i] }
func (tb *Table) Rule_Read(i uint8) string { return tb.row(i) }

func TestPanic(t *testing.T) { hegel.Run(t, &Table{}, enough...) }

type Colour int

func (c Colour) String() string { return [...]string{"red", "green", "blue"}[c] }

type Painter struct{ coats int }

func (p *Painter) Setup(t *hegel.T, primed bool) { t.Log("primed:", primed) }

func (p *Painter) Gen_Paint(t *hegel.T) Colour { return hegel.Draw(t, gen.Range[Colour](0, 2)) }

func (p *Painter) Rule_Paint(t *hegel.T, c Colour) {
	p.coats += hegel.Draw(t, gen.Range(1, 3))
	t.Logf("%d coats", p.coats)
	if c == 2 && p.coats == 2 {
		t.Fatalf("it ran\nall over the floor")
	}
}

func TestFatal(t *testing.T) { hegel.Run(t, &Painter{}, append(enough, hegel.Steps(1))...) }

type File struct{ closed bool }

type Files struct{ Open hegel.Pool[*File] }

func (*Files) Rule_Create(name string) (*File, error) { return &File{}, nil }

func (*Files) Rule_Close(f *File) error {
	if f.closed {
		return errors.New("already closed")
	}
	f.closed = true
	return nil
}

func TestPool(t *testing.T) { hegel.Run(t, &Files{}, enough...) }

func TestProperty(t *testing.T) {
	hegel.ForAll(t, func(xs []uint, s string) bool { return len(xs) < 2 || xs[1] < 7 }, enough...)
}

type Mistaken struct {
	Size int `hegel:"mxa=3"`
}

func (*Mistaken) RulePush()     {}
func (*Mistaken) Pre_Pop() bool { return true }

func TestUsage(t *testing.T) { hegel.Run(t, &Mistaken{}, hegel.Steps(0)) }
