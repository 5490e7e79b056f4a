// The tests here would run for an hour.
package longrun

import (
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

type sound struct{}

func (sound) Rule_Wait() { time.Sleep(time.Millisecond) }

func TestSound(t *testing.T) { hegel.Run(t, &sound{}, hegel.Budget(time.Hour)) }

var (
	failedAt time.Time
	// ripe tells whoever reads the output that a failure has been in hand for a while.
	ripe = sync.OnceFunc(func() { fmt.Fprintln(os.Stderr, "ripe") })
	// late counts cases, so that the run has surely looked at its clock since.
	late int
)

func noteCase() {
	if !failedAt.IsZero() && time.Since(failedAt) > 1500*time.Millisecond {
		if late++; late > 50 {
			ripe()
		}
	}
}

func fail(text string) {
	if failedAt.IsZero() {
		failedAt = time.Now()
	}
	panic(text)
}

// A sluggish machine takes long to shrink: nearly all of its calls matter.
type sluggish struct{ sum, calls uint64 }

func (*sluggish) Setup() { time.Sleep(10 * time.Millisecond); noteCase() }

func (s *sluggish) Rule_Add(a, b, c, d uint32) {
	s.sum += uint64(a%7 + b%11 + c%13 + d%17)
	if s.calls++; s.calls >= 400 && s.sum > 2000 {
		fail("too much")
	}
}

func TestSluggish(t *testing.T) { hegel.Run(t, &sluggish{}, hegel.Steps(500), hegel.Seed(1)) }

// A faulty machine has three bugs, of which one can be reached in two ways.
type faulty struct{ armed bool }

func (*faulty) Setup() { noteCase() }

func (f *faulty) Rule_Arm() { f.armed = true }

func (f *faulty) Rule_One(n uint8) {
	if n > 100 || f.armed && n == 1 {
		fail(fmt.Sprint("one ", n))
	}
}

func (f *faulty) Rule_Two(t *hegel.T, n uint8) {
	if n == 7 {
		t.Fatal("two")
	} else if f.armed && n == 9 {
		t.Fatal("three")
	}
}

func TestFaulty(t *testing.T) { hegel.Run(t, &faulty{}, hegel.Budget(time.Hour), hegel.Seed(1)) }
