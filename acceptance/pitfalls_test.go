package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

func TestAddressInAMessageIsNotFlakiness(t *testing.T) {
	var kept []*int // so that no address comes twice
	for _, fail := range []func(*hegel.T, string){func(t *hegel.T, s string) { t.Fatal(s) }, func(_ *hegel.T, s string) { panic(s) }} {
		f := expectTrace(t, checkSeeded(&scripted{rule: func(t *hegel.T) {
			if kept = append(kept, new(hegel.Draw(t, gen.Range(0, 100)))); *kept[len(kept)-1] > 50 {
				fail(t, fmt.Sprint("bad node ", kept[len(kept)-1]))
			}
		}}), "Step[]")
		expectText(t, f.Error(), "drew 51")
		expectNoText(t, f.Error(), "nondeterministic", "replays")
	}
}

type bushyTree struct {
	A, B, C  *bushyTree
	Children []bushyTree
	Named    map[string]*bushyTree
}

func TestRecursiveTypesEnd(t *testing.T) {
	deep := false
	hegel.ForAll(t, func(tree bushyTree) { deep = deep || tree.A != nil && tree.A.B != nil }, hegel.Seed(1), hegel.Cases(500))
	if !deep {
		t.Error("no tree was three deep")
	}
}

func TestParallelTestsShareNothing(t *testing.T) {
	for n := 1; n <= 8; n++ {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			t.Parallel()
			var cases, steps, most int
			hegel.Run(t, &scripted{
				setup: func(*hegel.T) { cases, steps = cases+1, 0 },
				rule: func(t *hegel.T) {
					steps++
					if most = max(most, steps); hegel.Draw(t, gen.Of[int]()) != n {
						t.Error("another test's generator")
					}
				},
			}, hegel.Seed(1), hegel.Steps(n), hegel.Cases(20*n), hegel.Use(gen.OneOf(n)))
			if cases != 20*n || most != n {
				t.Errorf("%d cases of up to %d steps, want %d of %d", cases, most, 20*n, n)
			}
			expectTrace(t, checkSeeded(&distinctOf[int]{}, hegel.Use(gen.Range(n, 99))), fmt.Sprintf("Add[%d] Add[%d]", n, n+1))
		})
	}
}

// A fuse burns down in two steps, and then no rule is enabled.
type fuse struct {
	burnt  int
	judged *int `hegel:"shared"`
}

func (m *fuse) Pre_Burn() bool        { return m.burnt < 2 }
func (m *fuse) Rule_Burn()            { m.burnt++ }
func (m *fuse) Rule_Never(t *hegel.T) { t.Assume(false) }
func (m *fuse) Invariant_Final()      { *m.judged = m.burnt }

func TestMachineMayReachAFinalState(t *testing.T) {
	m := &fuse{judged: new(int)}
	expectPass(t, checkSeeded(m, hegel.Cases(5), hegel.Steps(100_000)))
	if *m.judged != 2 {
		t.Error("the final state was not checked")
	}
}

func TestRuleThatNeverRanIsNamed(t *testing.T) {
	line := lineWith(t, logOfRun(t, &fuse{judged: new(int)}), "never completed")
	expectText(t, line, "Never")
	expectNoText(t, line, "Burn")
}

type needle struct {
	found int
	_     struct{} `hegel:"rule=Hay,weight=10000"`
}

func (m *needle) Pre_Hay() bool { return false }
func (m *needle) Rule_Hay()     {}
func (m *needle) Rule_Needle()  { m.found++ }
func (m *needle) Teardown(t *hegel.T) {
	if m.found == 0 {
		t.Error("the case gave up with a rule enabled")
	}
}

func TestOnlyEnabledRuleRunsHoweverLittleItWeighs(t *testing.T) {
	expectPass(t, checkSeeded(&needle{}))
}

type spoiler struct{ spoilt bool }

func (m *spoiler) Rule_Idle()            {}
func (m *spoiler) Rule_Spoil(t *hegel.T) { m.spoilt = true; t.Assume(false) }
func (m *spoiler) Invariant_Sound() bool { return !m.spoilt }

func TestRejectedRuleThatChangedStateShowsInTheTrace(t *testing.T) {
	f := expectTrace(t, checkSeeded(&spoiler{}), "Spoil[]")
	if expectText(t, f.Error(), "rejected"); !f.Steps[0].Rejected {
		t.Error("the step is not marked as rejected")
	}
}

type overseen struct{}

func (overseen) Rule_Step([]string)  {}
func (overseen) Invariant_A()        {}
func (overseen) Invariant_B()        {}
func (overseen) Invariant_C()        {}
func (overseen) Invariant_D()        {}
func (overseen) Invariant_E()        {}
func (overseen) Invariant_F()        {}
func (overseen) Invariant_Always_G() {}
func (overseen) Invariant_Always_H() {}

func TestManyInvariantsOverManyStepsPass(t *testing.T) {
	expectPass(t, checkSeeded(&overseen{}, hegel.Steps(2000), hegel.Cases(10)))
}

type greedy struct{ hits int }

func (m *greedy) Rule_Hit() { m.hits++ }
func (m *greedy) Rule_Draws(t *hegel.T) {
	for range 300 {
		hegel.Draw(t, gen.Of[int]())
	}
}
func (m *greedy) Invariant_Few() bool { return m.hits < 4 }

func TestStepWithManyDrawsCanBeDeleted(t *testing.T) {
	for seed := range uint64(5) {
		expectTrace(t, checkSeeded(&greedy{}, hegel.Seed(seed)), "Hit[] Hit[] Hit[] Hit[]")
	}
}
