package acceptance_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// eventsOf returns each case as a word: r for a completed rule, x for a rejected one,
// s for the sampled invariant and a for the one that always runs.
func eventsOf(t *testing.T, rejecting bool, opts ...hegel.Option) (cases []string) {
	t.Helper()
	var word []byte
	expectPass(t, checkSeeded(&scripted{
		rule: func(t *hegel.T) {
			word = append(word, 'x')
			t.Assume(!rejecting || hegel.Draw(t, gen.Of[bool]()))
			word[len(word)-1] = 'r'
		},
		sampled:  func(*hegel.T) { word = append(word, 's') },
		always:   func(*hegel.T) { word = append(word, 'a') },
		teardown: func(*hegel.T) { cases, word = append(cases, string(word)), nil },
	}, opts...))
	return cases
}

func TestCasesRunOneToNStepsAndMostRunAll(t *testing.T) {
	for n, opts := range map[int][]hegel.Option{50: nil, 1: {hegel.Steps(1)}, 7: {hegel.Steps(7)}} {
		for _, rejecting := range []bool{false, true} {
			cases, full := eventsOf(t, rejecting, opts...), 0
			for _, c := range cases {
				if steps := strings.Count(c, "r"); steps < 1 || steps > n {
					t.Fatalf("Steps(%d) ran %s", n, c)
				} else if steps == n {
					full++
				}
			}
			if len(cases) != 200 || full <= 100 || n > 1 && full == 200 {
				t.Errorf("Steps(%d), Cases(200): %d of %d cases ran every step", n, full, len(cases))
			}
		}
	}
}

func TestWhenInvariantsRun(t *testing.T) {
	var steps, samples int
	for _, c := range eventsOf(t, false, hegel.Steps(20), hegel.Cases(1000)) {
		states := strings.Split(c, "r")
		for i, ran := range states {
			edge, sampled := i == 0 || i == len(states)-1, strings.Contains(ran, "s")
			if !strings.Contains(ran, "a") || edge && !sampled {
				t.Fatalf("an invariant missed state %d of %s", i, c)
			}
			if !edge {
				steps++
				samples += strings.Count(ran, "s")
			}
		}
	}
	if every := float64(steps) / float64(samples); every < 16 || every > 25 {
		t.Errorf("sampled once in %.1f steps, want 20", every)
	}
}

// A blip is wrong only just after its third step.
type blip struct{ steps int }

func (m *blip) Rule_Step()             { m.steps++ }
func (m *blip) Invariant_Steady() bool { return m.steps != 3 }

func TestTraceEndsAtTheStepThatBrokeASampledInvariant(t *testing.T) {
	expectTrace(t, checkSeeded(&blip{}, hegel.Cases(5000)), "Step[] Step[] Step[]")
}

type recorded struct {
	log *[]string `hegel:"shared"`
}

func (m *recorded) Rule_A(n int)    { *m.log = append(*m.log, fmt.Sprint("A", n)) }
func (m *recorded) Rule_B(s string) { *m.log = append(*m.log, "B"+s) }

func TestSeedFixesTheSequenceOfCases(t *testing.T) {
	calls := func(opts ...hegel.Option) (log []string) {
		expectPass(t, hegel.Check(&recorded{&log}, append(opts, hegel.Cases(10))...))
		return log
	}
	for _, seed := range []uint64{0, 5} {
		if !slices.Equal(calls(hegel.Seed(seed)), calls(hegel.Seed(seed))) {
			t.Errorf("seed %d gave two sequences", seed)
		}
	}
	if slices.Equal(calls(hegel.Seed(5)), calls(hegel.Seed(6))) || slices.Equal(calls(), calls()) {
		t.Error("different seeds gave one sequence")
	}
}

type recordedAndChecked struct{ recorded }

func (*recordedAndChecked) Invariant_Any() {}

func TestSampledInvariantLeavesASeedsCallsAlone(t *testing.T) {
	var plain, checked []string
	expectPass(t, checkSeeded(&recorded{&plain}))
	expectPass(t, checkSeeded(&recordedAndChecked{recorded{&checked}}))
	if !slices.Equal(plain, checked) {
		t.Error("sampling an invariant changed the calls")
	}
}

func TestHowLongASearchLasts(t *testing.T) {
	search := func(pause time.Duration, opts ...hegel.Option) (cases int, took time.Duration) {
		start := time.Now()
		expectPass(t, hegel.Check(func() *idler { cases++; time.Sleep(pause); return &idler{} }, opts...))
		return cases, time.Since(start)
	}
	if cases, took := search(0); cases < 100 || took < 200*time.Millisecond {
		t.Errorf("by default: %d cases in %v", cases, took)
	}
	if cases, _ := search(3 * time.Millisecond); cases != 100 {
		t.Errorf("by default, on a slow machine: %d cases", cases)
	}
	if _, took := search(0, hegel.Budget(20*time.Millisecond)); took < 20*time.Millisecond {
		t.Errorf("Budget(20ms) took %v", took)
	}
	if cases, _ := search(0, hegel.Cases(3), hegel.Budget(time.Hour)); cases != 3 {
		t.Errorf("Cases(3) within its budget ran %d", cases)
	}
	if cases, _ := search(time.Millisecond, hegel.Cases(1000), hegel.Budget(time.Nanosecond)); cases != 1 {
		t.Errorf("a spent budget ran %d cases, want 1", cases)
	}
}

type divider struct{}

func (divider) Rule_Math_Divide(n uint8, by ...bool) (uint8, error) {
	if n >= 10 && len(by) > 0 {
		return n / 2, errors.New("inexact")
	}
	return 0, nil
}

func TestStepsHoldBareNamesArgumentsAndResults(t *testing.T) {
	got := expectFailure(t, checkSeeded(&divider{})).Steps
	want := []hegel.Step{{Rule: "Divide", Args: []any{uint8(10), []bool{false}}, Results: []any{uint8(5), errors.New("inexact")}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	for i, step := range expectFailure(t, checkSeeded(&breakable{how: "rule panics"})).Steps {
		if step.Round != i || step.Worker != 0 {
			t.Errorf("sequential step %d is %+v", i, step)
		}
	}
}

type scribbler struct{}

func (scribbler) Rule_Scribble(p []uint8) {
	if len(p) > 0 && p[0] >= 3 {
		p[0] = 0
		panic("scribbled")
	}
}

func TestTraceShowsArgumentsAsTheyWereGiven(t *testing.T) {
	expectTrace(t, checkSeeded(&scribbler{}), "Scribble[[3]]")
}

type talkative struct{ steps int }

func (m *talkative) Rule_Step(t *hegel.T, n uint64) {
	if m.steps++; m.steps >= 3 {
		t.Fatalf("deep fault, at %d", n)
	}
}

func TestFailureIsKnownByItsPlaceNotItsMessage(t *testing.T) {
	expectTrace(t, checkSeeded(&talkative{}), "Step[0] Step[0] Step[0]")

	first := true
	expectTrace(t, hegel.CheckAll(func(t *hegel.T, n uint16) {
		if n >= 1000 {
			first = false
			t.Fatal("found first")
		}
		if !first {
			t.Fatal("smaller, but another")
		}
	}, hegel.Seed(1)), "property[1000]")
}

func TestParallelGivesASeedsVerdict(t *testing.T) {
	for seed := range uint64(5) {
		var reports []string
		for _, n := range []int{1, 4} {
			reports = append(reports, expectFailure(t, checkSeeded(&keyedStore{}, hegel.Seed(seed), hegel.Parallel(n))).Error())
		}
		if reports[0] != reports[1] {
			t.Errorf("seed %d alone:\n%s\nin parallel:\n%s", seed, reports[0], reports[1])
		}
	}
}

func TestParallelRunsCasesSideBySide(t *testing.T) {
	var cases atomic.Int64
	var meeting sync.WaitGroup
	meeting.Add(3)
	expectPass(t, checkSeeded(func() *idler {
		if cases.Add(1) <= 3 {
			meeting.Done()
			meeting.Wait()
		}
		return &idler{}
	}, hegel.Parallel(3), hegel.Cases(50)))
	if cases.Load() != 50 {
		t.Errorf("Cases(50) ran %d", cases.Load())
	}
}
