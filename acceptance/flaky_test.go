package acceptance_test

import (
	"testing"

	"github.com/hegel/hegel"
)

// A mapOrder machine wrongly expects a map to yield its smallest key first.
type mapOrder struct{ keys map[uint8]bool }

func (m *mapOrder) Setup()           { m.keys = map[uint8]bool{} }
func (m *mapOrder) Rule_Put(k uint8) { m.keys[k] = true }

func (m *mapOrder) Rule_Walk(t *hegel.T) {
	last := uint8(0)
	for k := range m.keys {
		if k < last {
			t.Fatal("out of order")
		}
		last = k
	}
}

func TestMapOrderFailureIsShrunk(t *testing.T) {
	for seed := range uint64(5) {
		// Whether it is called nondeterministic is luck, one time in 200, so the next test checks that.
		f := expectFailure(t, checkSeeded(&mapOrder{}, hegel.Seed(seed)), "out of order")
		if len(f.Steps) != 3 {
			t.Errorf("want two puts and a walk:\n%v", f)
		}
	}
}

// An intermittent machine fails on a large number, in the cases that fails allows.
type intermittent struct {
	fails func() bool `hegel:"shared"`
	armed bool
}

func (m *intermittent) Setup()     { m.armed = m.fails() }
func (m *intermittent) Rule_Rest() {}

func (m *intermittent) Rule_Try(t *hegel.T, n uint8) {
	if m.armed && n > 0 {
		t.Fatal("tripped")
	}
}

func TestIntermittentFailureQuotesItsEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		fails    func(n int) bool
		evidence string
	}{
		"seven times in eight": {func(n int) bool { return n%8 != 0 }, "nondeterministic; failed 175 of 200 replays"},
		"one time in twenty":   {func(n int) bool { return n%20 == 0 }, "nondeterministic; failed 10 of 200 replays"},
	} {
		t.Run(name, func(t *testing.T) {
			cases := 0
			err := checkSeeded(&intermittent{fails: func() bool { cases++; return c.fails(cases) }})
			expectText(t, expectTrace(t, err, "Try[1]").Error(), c.evidence)
		})
	}
}

func TestCertainFailureIsNotCalledNondeterministic(t *testing.T) {
	always := &intermittent{fails: func() bool { return true }}
	expectNoText(t, expectTrace(t, checkSeeded(always), "Try[1]").Error(), "nondeterministic")
	expectNoText(t, expectTrace(t, checkRounds(always), "Try[1]").Error(), "nondeterministic")
}

type onlyOnce struct {
	left *int `hegel:"shared"`
}

func (m *onlyOnce) Rule_Count(t *hegel.T) {
	if *m.left--; *m.left == 0 {
		t.Fatal("only once")
	}
}

func TestFailureThatNeverRecursStillFails(t *testing.T) {
	f := expectFailure(t, checkSeeded(&onlyOnce{left: new(5)}), "only once", "unconfirmed", "0 of 1000 replays")
	if len(f.Steps) != 5 {
		t.Errorf("want the original five steps:\n%v", f)
	}
}
