// Package repeated runs machines in less usual ways.
package repeated

import (
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

type bounded struct{ lowest int }

func (b *bounded) Rule_Put(t *hegel.T) {
	if hegel.Draw(t, gen.Range(b.lowest, 10)) < 0 {
		t.Fatal("negative")
	}
}

func TestTwoPrototypes(t *testing.T) {
	hegel.Run(t, &bounded{0}, hegel.Cases(10))
	hegel.Run(t, &bounded{-10}, hegel.Seed(1))
}

func BenchmarkMachine(b *testing.B) { hegel.Run(b, &bounded{-10}, hegel.Seed(1)) }

func TestWrapped(t *testing.T) {
	hegel.Run(struct{ testing.TB }{t}, &bounded{0}, hegel.Budget(time.Hour))
}

func TestLate(t *testing.T) {
	var wg sync.WaitGroup
	over := make(chan struct{})
	hegel.ForAll(t, func(t *hegel.T) { wg.Go(func() { <-over; t.Error("too late") }) }, hegel.Cases(3))
	close(over)
	wg.Wait()
}

func TestManyBudgets(t *testing.T) {
	for range 200 {
		hegel.Run(t, &bounded{0}, hegel.Budget(time.Hour))
	}
}

type stuck struct{}

func (stuck) Rule_Go()     {}
func (stuck) Pre_Go() bool { return false }

func FuzzStuck(f *testing.F) { hegel.Fuzz(f, &stuck{}) }

func TestEmptyReplay(t *testing.T) { hegel.Replay(t, &stuck{}, func(s *hegel.Script) { s.Call("Go") }) }
