// Package unseen has the mistakes that reflection cannot see, beside code that only looks like them.
package unseen

import (
	"testing"

	"github.com/hegel/hegel"
)

type hidden struct{}

func (h *hidden) Rule_Go()         { h.rule_Helper() }
func (*hidden) rule_Helper()       {}
func (*hidden) rule_Push()         {}              // want "rename it Rule_Push"
func (*hidden) invariant_Ordered() {}              // want "rename it Invariant_Ordered"
func (*hidden) Pre_Pop() bool      { return true } // want "has no rule Pop"

type counter struct{ n int }

func (c *counter) add()     { c.n++ }
func (c *counter) get() int { return c.n }

type copied struct {
	*counter
	own    counter
	grid   [2]int
	list   []int
	shared *counter
	ids    hegel.Pool[int]
}

func (c copied) Setup()       { c.list = []int{1} }          // want `changes c.list in a copy .* \*copied`
func (c copied) Rule_Field()  { c.own.n++ }                  // want "changes c.own.n"
func (c copied) Rule_Array()  { c.grid[0] = 1 }              // want "is lost"
func (c copied) Rule_Method() { c.own.add() }                // want "changes c.own in"
func (c copied) Rule_Pool()   { c.ids.Add(1) }               // want "changes c.ids"
func (c copied) Rule_Append() { c.list = append(c.list, 1) } // want "is lost"
func (c copied) Rule_Kept() {
	c.list[0], c.shared.n, c.n = c.own.get(), c.ids.Len(), 0
	c.add()
	c.shared.add()
}
func (c copied) Rule_Scratch() copied { c.own.n = 0; return c }

type stack []int

func (s stack) Push(v int) { s = append(s, v) } // want `changes s in a copy .* \*stack`
func (s stack) Sum() (sum int) {
	for ; len(s) > 0; s = s[1:] {
		sum += s[0]
	}
	return sum
}

type modelled struct {
	Real interface {
		Push(int)
		Sum() int
	} `hegel:"sut"`
	Model stack `hegel:"model"`
}

type holding struct {
	*testing.T
	t            *testing.T
	outer, inner testing.TB
}

func (h *holding) Setup(t *hegel.T)        { h.inner = t }
func (h *holding) Rule_Field()             { h.t.Fatal() }     // want "t is the outer test"
func (h *holding) Rule_Embedded()          { h.Errorf("") }    // want "T is the outer test"
func (h *holding) Rule_Interface()         { h.outer.Skip() }  // want "outer is the outer test"
func (h *holding) Rule_Passed()            { must(h.t, true) } // want "outer test"
func (h *holding) Invariant_Indirect()     { h.check() }
func (h *holding) check()                  { h.t.Fail() } // want "outer test"
func (h *holding) afterwards()             { h.t.Fail() }
func (h *holding) Rule_Sound(t testing.TB) { must(t, folder(h.t) != ""); h.inner.Fail(); h.t.Log() }

func must(t testing.TB, ok bool) {
	if !ok {
		t.FailNow()
	}
}

func folder(t *testing.T) string { return t.TempDir() }

func tests(t *testing.T, f *testing.F) {
	hegel.Run(t, func() *holding { return &holding{t: t, outer: t} })
	hegel.ForAll(t, func(n int) { t.Error(n) }) // want "outer test"
	hegel.ForAll(t, func(t *hegel.T, n int) { t.Error(n) })
	property := func(ok bool) { must(t, ok) } // want "outer test"
	hegel.ForAll(t, property)
	hegel.ForAll(t, func() { hegel.Run(t, &holding{}) }) // want "outer test"
	hegel.Replay(t, func(int) bool { return true }, nil)
	hegel.Replay(t, counter{}, nil) // want "it is a struct"
	hegel.Fuzz(f, &counter{})       // want "it has no rules"
}
