package acceptance_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

func TestEveryWayOfFailingT(t *testing.T) {
	for name, c := range map[string]struct {
		fail    func(testing.TB)
		unwinds bool
		text    string
	}{
		"Fail":    {testing.TB.Fail, false, "Step"},
		"Error":   {func(t testing.TB) { t.Error("100%", 7) }, false, "100% 7"},
		"Errorf":  {func(t testing.TB) { t.Errorf("got %d", 7) }, false, "got 7"},
		"FailNow": {testing.TB.FailNow, true, "Step"},
		"Fatal":   {func(t testing.TB) { t.Fatal("100%", 7) }, true, "100% 7"},
		"Fatalf":  {func(t testing.TB) { t.Fatalf("got %d", 7) }, true, "got 7"},
	} {
		for where, run := range map[string]func(func()){"rule": func(f func()) { f() }, "goroutine": onAnotherGoroutine} {
			t.Run(name+" in a "+where, func(t *testing.T) {
				var before, after, wentOn bool
				f := expectTrace(t, checkSeeded(&scripted{rule: func(t *hegel.T) {
					run(func() {
						before = before || t.Failed()
						defer func() { after = t.Failed() }()
						c.fail(t)
						wentOn = true
					})
				}}), "Step[]")
				expectText(t, f.Error(), c.text)
				if before || !after || wentOn == c.unwinds {
					t.Errorf("Failed before: %v, after: %v; the caller went on: %v", before, after, wentOn)
				}
			})
		}
	}
}

func onAnotherGoroutine(f func()) {
	var wg sync.WaitGroup
	wg.Go(f)
	wg.Wait()
}

func TestEveryErrorOfACallIsReported(t *testing.T) {
	expectFailure(t, checkSeeded(&scripted{rule: func(t *hegel.T) {
		t.Error("the first")
		t.Error("the second")
		t.SkipNow() // too late to excuse it
	}}), "the first", "the second")
}

func TestEveryWayOfRejecting(t *testing.T) {
	for name, reject := range map[string]func(*hegel.T){
		"Assume":  func(t *hegel.T) { t.Assume(false) },
		"SkipNow": (*hegel.T).SkipNow,
		"Skip":    func(t *hegel.T) { t.Skip("why") },
		"Skipf":   func(t *hegel.T) { t.Skipf("%s", "why") },
		"Draw":    func(t *hegel.T) { hegel.Draw(t, gen.Filter(gen.Of[int](), func(int) bool { return false })) },
	} {
		t.Run(name, func(t *testing.T) {
			var calls, skipped int
			expectPass(t, checkSeeded(&scripted{rule: func(t *hegel.T) {
				if calls++; t.Skipped() {
					t.Error("skipped from the start")
				}
				defer func() {
					_ = recover()
					if t.Skipped() {
						skipped++
					}
				}()
				if calls%2 == 1 {
					reject(t)
					t.Error("the rule went on")
				}
			}}, hegel.Steps(1), hegel.Cases(10)))
			if calls != 20 || skipped != 10 {
				t.Errorf("%d calls and %d rejections in 10 steps, want 20 and 10", calls, skipped)
			}
		})
	}
}

func TestRecoverSwallowsNothing(t *testing.T) {
	guarded := func(f func(*hegel.T)) *scripted {
		return &scripted{rule: func(t *hegel.T) {
			func() {
				defer func() { _ = recover() }()
				f(t)
			}()
			t.Error("swallowed")
		}}
	}
	for _, check := range []func(any) error{
		func(m any) error { return checkSeeded(m, hegel.Cases(2)) },
		func(m any) error { return checkRounds(m, hegel.Cases(2)) },
	} {
		expectUsage(t, check(guarded(func(t *hegel.T) { t.Assume(false) })), "no rule ever completed")
		expectUsage(t, check(guarded(func(t *hegel.T) { hegel.Draw(t, gen.Range(2, 1)) })), "Range")
		expectNoText(t, expectFailure(t, check(guarded(func(t *hegel.T) { t.Fatal("fatal") })), "fatal").Error(), "swallowed")
	}
}

func TestLogsAppearInTheTraceOnly(t *testing.T) {
	chatter := func(t *hegel.T) {
		t.Log("plain", 1)
		t.Logf("formatted %d", 2)
		t.Attr("key", "value")
		fmt.Fprintln(t.Output(), "written")
		onAnotherGoroutine(func() { t.Log("elsewhere") })
	}
	report := expectFailure(t, checkSeeded(&scripted{
		setup: func(t *hegel.T) { t.Log("set up") },
		rule:  func(t *hegel.T) { chatter(t); t.Fail() },
	})).Error()
	for _, text := range []string{"set up", "plain 1", "formatted 2", "key: value", "written", "elsewhere"} {
		if strings.Count(report, text) != 1 {
			t.Errorf("want %q once in:\n%s", text, report)
		}
	}
	if log := logOfRun(t, &scripted{rule: chatter}); log != "" {
		t.Errorf("a run that passed logged:\n%.500s", log)
	}
}

func failingHelper(t testing.TB) {
	t.Helper()
	t.Fatal("from a helper")
}

func TestHelperPlacesAFailureAtItsCaller(t *testing.T) {
	var place string
	err := checkSeeded(&scripted{rule: func(t *hegel.T) {
		place = nextLine()
		failingHelper(t)
	}})
	expectFailure(t, err, place)
}

func TestNameIsTheTests(t *testing.T) {
	var name string
	m := &scripted{rule: func(t *hegel.T) { name = t.Name() }}
	if hegel.Run(t, m, hegel.Cases(1)); name != t.Name() {
		t.Errorf("under Run: %q", name)
	}
	if expectPass(t, checkSeeded(m)); name != "scripted" {
		t.Errorf("under Check: %q", name)
	}
}

func TestCleanupsAndContextEndWithTheCase(t *testing.T) {
	for _, fails := range []bool{false, true} {
		var events []string
		var ctx context.Context
		note := func(what string) { events = append(events, fmt.Sprint(what, " ", ctx.Err() != nil)) }
		err := checkSeeded(&scripted{
			setup: func(t *hegel.T) {
				ctx = t.Context()
				t.Cleanup(func() { note("first") })
			},
			rule: func(t *hegel.T) {
				note("rule")
				onAnotherGoroutine(func() {
					t.Cleanup(func() { note("second"); t.Cleanup(func() { note("nested") }) })
				})
				if fails {
					t.FailNow()
				}
			},
			teardown: func(*hegel.T) { note("Teardown") },
		}, hegel.Steps(1), hegel.Cases(3))
		if (err != nil) != fails || len(events) < 15 {
			t.Fatalf("%v after %q", err, events)
		}
		all := strings.Join(events, ", ") + ", "
		all = strings.ReplaceAll(all, "rule false, Teardown false, second true, nested true, first true, ", "")
		if all = strings.ReplaceAll(all, "Teardown false, first true, ", ""); all != "" { // a shrunk case with no step
			t.Errorf("out of order: %s", all)
		}
	}
}

func TestFailingCleanupFailsTheCaseAndTheRestStillRun(t *testing.T) {
	for _, fail := range []func(testing.TB){failingHelper, func(testing.TB) { panic("from a helper") }} {
		open := 0
		expectFailure(t, checkSeeded(&scripted{setup: func(t *hegel.T) {
			open++
			t.Cleanup(func() { open-- })
			t.Cleanup(func() { fail(t) })
		}}), "from a helper")
		if open != 0 {
			t.Errorf("%d cleanups did not run", open)
		}
	}
}

func TestTempDirsAreNewAndEndWithTheCase(t *testing.T) {
	var dirs []string
	expectPass(t, checkSeeded(&scripted{rule: func(t *hegel.T) {
		for _, dir := range []string{t.TempDir(), t.ArtifactDir()} {
			if err := os.WriteFile(filepath.Join(dir, "file"), nil, 0o600); err != nil || slices.Contains(dirs, dir) {
				t.Errorf("%s is not a new directory: %v", dir, err)
			}
			dirs = append(dirs, dir)
		}
	}}, hegel.Cases(3), hegel.Steps(2)))
	for _, dir := range dirs {
		if _, err := os.Stat(dir); !os.IsNotExist(err) {
			t.Errorf("%s outlived its case", dir)
		}
	}
}

func TestSetenvAndChdirEndWithTheCase(t *testing.T) {
	const variable = "SET_BY_A_CASE"
	home, _ := os.Getwd()
	elsewhere := t.TempDir()
	expect := func(t testing.TB, dir, value string) {
		if wd, _ := os.Getwd(); wd != dir || os.Getenv(variable) != value {
			t.Errorf("in %s with %q, want %s with %q", wd, os.Getenv(variable), dir, value)
		}
	}
	expectPass(t, checkSeeded(&scripted{
		setup: func(t *hegel.T) { expect(t, home, "") },
		rule: func(t *hegel.T) {
			t.Setenv(variable, "yes")
			t.Chdir(elsewhere)
			expect(t, elsewhere, "yes")
		},
	}, hegel.Cases(3)))
	expect(t, home, "")
	expectUsage(t, checkSeeded(&scripted{rule: func(t *hegel.T) { t.Setenv(variable, "yes") }}, hegel.Parallel(2)), "Setenv", "Parallel")
}

func TestTOfSetupServesTheWholeCase(t *testing.T) {
	var kept *hegel.T
	expectTrace(t, checkSeeded(&scripted{
		setup: func(t *hegel.T) { kept = t },
		rule: func(*hegel.T) {
			if hegel.Draw(kept, gen.Range(0, 9)) > 4 {
				kept.Fatal("through Setup's T")
			}
		},
	}), "Step[]")
}

func TestTIsSafeForManyGoroutines(t *testing.T) {
	rule := func(t *hegel.T) {
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				t.Helper()
				t.Log(t.Name(), t.Failed(), t.Skipped(), t.Context().Err())
				t.Cleanup(func() {})
				t.Error("from a goroutine")
			})
		}
		wg.Wait()
	}
	expectFailure(t, checkSeeded(&scripted{rule: rule}), "from a goroutine")
	expectFailure(t, checkRounds(&scripted{rule: rule}), "from a goroutine")
}

func TestAPanicWithACyclicValueIsPrinted(t *testing.T) {
	cycle := map[string]any{}
	cycle["self"] = cycle
	expectFailure(t, hegel.CheckAll(func() { panic(cycle) }), `panicked: map[string]any{"self"`)
}
