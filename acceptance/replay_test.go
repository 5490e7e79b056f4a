package acceptance_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/gotest"
)

// printedTest is a regression test in a log, to the line that ends it: one less indented, or none.
var printedTest = regexp.MustCompile(`(?s)as a regression test for (\S+):\n(.*?)\n(?: *--- |FAIL)`)

func TestPrintedTestsCompileFailAndThenPass(t *testing.T) {
	t.Parallel()
	const dir = "testdata/regress"
	found := gotest.Build(t, dir).Run("(Test|Fuzz).*", "-hegel.code", "-hegel.seed=1").Fails(
		`s.Call("Take", map[far.Point]far.Level{{X: 1}: 2})`,
		`s.Call("Move", map[string]any{"Y": 4}).Draws([]any{4})`,
		`s.Call("Get", hegel.Pooled("v2"))`,
		`s.Only("not_so")`,
	).Lacks("cannot be written").Output

	overlay := map[string]string{}
	var names []string
	pasted := map[string]string{}
	for _, match := range printedTest.FindAllStringSubmatch(found, -1) {
		pasted[match[1]] += match[2] + "\n"
		names = append(names, regexp.MustCompile(`func (Test\w+)`).FindStringSubmatch(match[2])[1])
	}
	if want := strings.Count(found, "replay: "); len(names) != want || want < 30 {
		t.Fatalf("%d tests were printed for %d failures:\n%s", len(names), want, found)
	}
	for file, tests := range pasted {
		path, _ := filepath.Abs(filepath.Join(dir, file))
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		overlay[path] = writeScratch(t, append(source, tests...))
	}
	config, _ := json.Marshal(map[string]any{"Replace": overlay})
	p := gotest.Build(t, dir, "-overlay="+writeScratch(t, config))

	failing := p.Run(".*_Regression.*").Fails().Lacks("cannot test", "left out")
	if got := strings.Count(failing.Output, "(replayed)"); got != len(names) {
		t.Errorf("%d replays failed, want %d:\n%s", got, len(names), failing.Output)
	}
	for _, name := range names {
		failing.Fails("--- FAIL: " + name)
	}
	p.Env = []string{"FIXED=1", "HEGEL_BUDGET=1h"} // which is for searches alone
	p.Run(".*_Regression.*").Passes().Lacks("left out")
	if saved := p.Saved(); saved != nil {
		t.Errorf("replays saved %v", saved)
	}
}

func writeScratch(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReplayLeavesAPanicForADebugger(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/crashes")
	p.Run("TestScript").Fails("Pop panicked: empty")
	p.Run("TestScript", "-hegel.panic").Exits(2, "panic: empty", "Rule_Pop").Lacks("Pop panicked")
}

// A verdictKeeper keeps what a replay says, in place of failing.
type verdictKeeper struct{ logKeeper }

func (v *verdictKeeper) Fatal(args ...any) {
	v.Log(args...)
	runtime.Goexit()
}

func verdictOf(t *testing.T, replay func(testing.TB)) string {
	keeper, done := &verdictKeeper{logKeeper{TB: t}}, make(chan struct{})
	go func() {
		defer close(done)
		replay(keeper)
	}()
	<-done
	return keeper.text
}

type (
	ticket    string
	boxOffice struct {
		Tickets hegel.Pool[ticket]
		Rows    uint8 `hegel:"max=9"`
		open    bool
	}
)

func (b *boxOffice) Setup(open bool)                    { b.open = open }
func (b *boxOffice) Pre_Sell() bool                     { return b.open }
func (b *boxOffice) Rule_Sell(uint8) ticket             { return "t" }
func (b *boxOffice) Rule_Refund(ticket)                 {}
func (b *boxOffice) Rule_Raffle(t *hegel.T)             { hegel.Draw(t, gen.Of[int]()) }
func (b *boxOffice) Rule_Seat(struct{ Row int }, []int) {}

func TestBadScriptsAreUsageErrors(t *testing.T) {
	for want, write := range map[string]func(*hegel.Script){
		"call 1, Sel: there is no such rule; the rules are Raffle, Refund, ": func(s *hegel.Script) { s.Call("Sel") },

		"call 1, Sell: it takes (uint8), but is given 0":    func(s *hegel.Script) { s.Call("Sell") },
		"call 1, Sell, argument 1: cannot use 256 as uint8": func(s *hegel.Script) { s.Call("Sell", 256) },
		"cannot use -1 as uint8":                            func(s *hegel.Script) { s.Call("Sell", -1) },
		"cannot use 1.5 as uint8":                           func(s *hegel.Script) { s.Call("Sell", 1.5) },
		`cannot use "1" as uint8`:                           func(s *hegel.Script) { s.Call("Sell", "1") },
		"cannot use <nil> as uint8":                         func(s *hegel.Script) { s.Call("Sell", nil) },
		"has no field Col":                                  func(s *hegel.Script) { s.Call("Seat", map[string]any{"Col": 1}, nil) },
		"cannot use true as int":                            func(s *hegel.Script) { s.Call("Seat", map[string]any{}, []any{true}) },
		"no earlier call pools v1; name it with As":         func(s *hegel.Script) { s.Call("Refund", hegel.Pooled("v1")) },
		"no earlier call pools v2":                          func(s *hegel.Script) { s.Call("Raffle").Picks("v2") },
		`call 1, Raffle, draw 1: cannot use "x" as int`:     func(s *hegel.Script) { s.Call("Raffle").Draws("x") },
		"Setup: it takes (bool), but is given 2":            func(s *hegel.Script) { s.Setup(true, 1) },
		"sets open, which is not a field with generator":    func(s *hegel.Script) { s.Set("open", true) },
		"field Rows: cannot use 300 as uint8":               func(s *hegel.Script) { s.Set("Rows", 300) },
		"run it with ReplayConcurrent":                      func(s *hegel.Script) { s.Round(func() {}) },
		"a Round is inside another":                         func(s *hegel.Script) { s.Round(func() { s.Round() }) },
		"Repeat(-1) is out of range":                        func(s *hegel.Script) { s.Repeat(-1) },
		"call 2, Sell, argument 1: cannot use v1": func(s *hegel.Script) {
			s.Setup(true)
			s.Call("Sell", 1).As("v1")
			s.Call("Sell", hegel.Pooled("v1"))
		},
	} {
		expectText(t, verdictOf(t, func(t testing.TB) { hegel.Replay(t, &boxOffice{}, write) }), "hegel: cannot test boxOffice", want)
	}
}

func TestReplaySaysWhatItLeftOut(t *testing.T) {
	said := verdictOf(t, func(t testing.TB) {
		hegel.Replay(t, &boxOffice{}, func(s *hegel.Script) {
			s.Call("Sell", 1).As("v1")
			s.Call("Raffle")
			s.Call("Refund", hegel.Pooled("v1"))
		})
	})
	expectText(t, said, "left out, as a precondition was false or a pooled value missing: Sell (call 1), Refund (call 3)")
}

func TestEachRepetitionHasTheValuesAsWritten(t *testing.T) {
	var got []string
	hegel.Replay(t, func(t *hegel.T, xs []int, cause error) {
		got = append(got, fmt.Sprint(xs, errors.Is(cause, io.EOF), hegel.Draw(t, gen.Range(1, 9)), hegel.Draw(t, gen.Range(1, 9))))
		xs[0]++
	}, func(s *hegel.Script) {
		s.Repeat(3)
		s.Call("property", []int{4}, io.EOF).Draws(7)
	}, hegel.Use(gen.OneOf(io.EOF)))
	if want := slices.Repeat([]string{"[4] true 7 1"}, 3); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScriptMayBeLongerThanSteps(t *testing.T) {
	var calls atomic.Int32
	hegel.ReplayConcurrent(t, &scripted{rule: func(*hegel.T) { calls.Add(1) }}, func(s *hegel.Script) {
		s.Repeat(1)
		worker := func() {
			for range 10 {
				s.Call("Step")
			}
		}
		worker()
		s.Round(slices.Repeat([]func(){worker}, 6)...)
	}, hegel.Steps(2))
	if calls.Load() != 70 {
		t.Errorf("%d calls, want 70", calls.Load())
	}
}
