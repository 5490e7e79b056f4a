package hegel_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// These examples use Check and its siblings, which return what Run reports to its test.
func printSteps(err error) {
	var failure *hegel.Failure
	if !errors.As(err, &failure) {
		fmt.Println(err)
		return
	}
	for _, step := range failure.Steps {
		fmt.Println(step.Rule, step.Args)
	}
}

// Gauge keeps its level in too small a type.
type Gauge struct {
	level int8
	want  int
}

func (g *Gauge) Rule_Raise()                  { g.level += 50; g.want += 50 }
func (g *Gauge) Rule_Drain()                  { g.level, g.want = 0, 0 }
func (g *Gauge) Invariant_Always_Exact() bool { return int(g.level) == g.want }

func ExampleCheck() {
	printSteps(hegel.Check(&Gauge{}, hegel.Seed(1)))
	// Output:
	// Raise []
	// Raise []
	// Raise []
}

func ExampleSteps() {
	printSteps(hegel.Check(&Gauge{}, hegel.Steps(2), hegel.Cases(1000)))
	// Output: <nil>
}

func ExampleParallel() {
	printSteps(hegel.Check(&Gauge{}, hegel.Seed(1), hegel.Parallel(4), hegel.Budget(time.Minute)))
	// Output:
	// Raise []
	// Raise []
	// Raise []
}

func ExampleCheckAll() {
	printSteps(hegel.CheckAll(func(xs []int) bool { return slices.IsSorted(xs) }, hegel.Seed(1)))
	// Output: property [[0 -1]]
}

func ExampleUse() {
	type Path string
	paths := gen.Transform(gen.Regexp(`(/[a-c]){1,3}`), func(s string) Path { return Path(s) })
	printSteps(hegel.CheckAll(func(p Path) bool { return strings.Count(string(p), "/") < 2 }, hegel.Use(paths), hegel.Seed(1)))
	// Output: property [/a/a]
}

func ExampleDraw() {
	err := hegel.CheckAll(func(t *hegel.T, xs []int) {
		t.Assume(len(xs) > 0)
		i := hegel.Draw(t, gen.Range(0, len(xs)-1))
		if !slices.Contains(xs, xs[i]) {
			t.Errorf("%v lacks its own element %d", xs, i)
		}
	}, hegel.Cases(100))
	fmt.Println(err)
	// Output: <nil>
}

func ExampleT_target() {
	err := hegel.CheckAll(func(t *hegel.T, x, y int16) bool {
		distance := max(int(x)-12345, 12345-int(x)) + max(int(y)+4321, -4321-int(y))
		t.Event(fmt.Sprint("near: ", distance < 100))
		t.Target(-float64(distance))
		return distance > 0
	}, hegel.Seed(1), hegel.Cases(1_000_000))
	printSteps(err)
	// Output: property [12345 -4321]
}

func ExampleKeepGoing() {
	err := hegel.CheckAll(func(t *hegel.T, n int) {
		if n > 100 {
			t.Fatal("too large")
		}
		if n < -100 {
			t.Fatal("too small")
		}
	}, hegel.KeepGoing(), hegel.Seed(1), hegel.Cases(1000))
	var smallest []int
	for ; err != nil; err = errors.Unwrap(err) {
		if failure, ok := errors.AsType[*hegel.Failure](err); ok {
			smallest = append(smallest, failure.Steps[0].Args[0].(int))
		}
	}
	slices.Sort(smallest)
	fmt.Println(smallest)
	// Output: [-101 101]
}

// Tickets hands out tickets, and accepts one twice.
type Tickets struct {
	issued hegel.Pool[Ticket]
	last   Ticket
	used   []Ticket
}

type Ticket int

func (m *Tickets) Rule_Issue() Ticket { m.last++; return m.last }

func (m *Tickets) Rule_Redeem(ticket Ticket) error {
	if slices.Contains(m.used, ticket) {
		return fmt.Errorf("one of %d tickets was accepted twice", m.issued.Len())
	}
	m.used = append(m.used, ticket)
	return nil
}

func ExamplePool() {
	printSteps(hegel.Check(&Tickets{}, hegel.Seed(1)))
	// Output:
	// Issue []
	// Redeem [1]
	// Redeem [1]
}

// Hits is safe for concurrent use.
type Hits struct{ n atomic.Int64 }

func (h *Hits) Add(n int8) int64 { return h.n.Add(int64(n)) }

type HitsModel struct{ n int64 }

func (m *HitsModel) Add(n int8) int64 { m.n += int64(n); return m.n }

func ExampleCheckConcurrent() {
	type HitsTest struct {
		Real  Hits      `hegel:"sut"`
		Model HitsModel `hegel:"model"`
	}
	fmt.Println(hegel.CheckConcurrent(&HitsTest{}, hegel.MinConcurrency(2), hegel.MaxConcurrency(4), hegel.Cases(20)))
	// Output: <nil>
}

func ExampleTimeout() {
	printSteps(hegel.CheckAll(func(t *hegel.T, n uint8) {
		if n > 0 {
			<-t.Context().Done()
		}
	}, hegel.Timeout(500*time.Millisecond), hegel.Seed(1)))
	// Output: property [1]
}

func ExampleUsageError() {
	fmt.Println(hegel.Check(Gauge{}))
	// Output: hegel: cannot test the machine: it is a struct; pass a pointer, as in &Gauge{}
}
