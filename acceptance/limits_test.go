package acceptance_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

func TestGeneratedSizeAndDepthAreLimited(t *testing.T) {
	type tooLong struct {
		Items []byte `hegel:"minlen=2000000"`
	}
	var endless gen.Generator[int]
	endless = gen.Custom(func(s *gen.Source) int { return 1 + endless.Draw(s) })
	wide := gen.Slice(gen.Of[bool](), 3000, 3000)
	for want, property := range map[string]any{
		"from 0 to 1048576":            func(tooLong) {},
		"more than 1048576 elements":   func(*[2_000_000]byte) {},
		"the maximum, 1048576":         func(t *hegel.T) { hegel.Draw(t, gen.String("a", 1<<29, 1<<30)) },
		"more than 4194304 values":     func(t *hegel.T) { hegel.Draw(t, gen.Slice(wide, 3000, 3000)) },
		"nests more than 1000 deep":    func(t *hegel.T) { hegel.Draw(t, endless) },
		"cannot find 3 different keys": func(t *hegel.T) { hegel.Draw(t, gen.Map(gen.OneOf(1, 2), gen.Of[int](), 3, 3)) },
	} {
		expectUsage(t, hegel.CheckAll(property, hegel.Seed(1)), want)
	}
}

func TestRejectionsAreBounded(t *testing.T) {
	calls := 0
	reject := func(t *hegel.T) { calls++; t.SkipNow() }
	expectUsage(t, checkSeeded(&scripted{rule: reject}, hegel.Cases(1), hegel.Steps(100_000)), "no rule ever completed")
	if calls > 1000 {
		t.Errorf("one case tried %d times", calls)
	}
	expectUsage(t, checkSeeded(&scripted{setup: reject}), "Setup was rejected 1000 times")
}

func TestRetriesReachWhatIsEasilyAssumed(t *testing.T) {
	calls := 0
	expectPass(t, hegel.CheckAll(func(t *hegel.T, n int) { t.Assume(n%2 == 1); calls++ }, hegel.Seed(1), hegel.Cases(500)))
	if calls != 500 {
		t.Errorf("Cases(500) completed %d calls", calls)
	}
}

func TestRejectedSetupIsNoCase(t *testing.T) {
	cases := 0
	expectPass(t, checkSeeded(&scripted{setup: func(t *hegel.T) {
		t.Assume(hegel.Draw(t, gen.Of[bool]()))
		cases++
	}}, hegel.Cases(30)))
	if cases != 30 {
		t.Errorf("Cases(30) ran %d", cases)
	}
}

func TestReportIsBounded(t *testing.T) {
	huge := strings.Repeat("a long line\n", 10_000)
	for name, rule := range map[string]func(*hegel.T){
		"panic":   func(*hegel.T) { panic(huge) },
		"message": func(t *hegel.T) { t.Fatal(huge) },
		"logs": func(t *hegel.T) {
			for range 5000 {
				t.Log("a line")
			}
			t.Fail()
		},
		"value": func(t *hegel.T) { hegel.Draw(t, gen.OneOf(make([]int, 50_000))); t.Fail() },
	} {
		if n := len(expectFailure(t, checkSeeded(&scripted{rule: rule})).Error()); n > 20_000 {
			t.Errorf("a huge %s gave a report of %d bytes", name, n)
		}
	}
}

type busyHandle struct{ _ int }

// A busy machine uses all that hegel has to remember during a case.
type busy struct {
	handles hegel.Pool[*busyHandle]
	begin   func() `hegel:"shared"`
}

func (m *busy) Setup()                              { m.begin() }
func (m *busy) Rule_Open(string, []int) *busyHandle { return &busyHandle{} }
func (m *busy) Rule_Use(t *hegel.T, _ *busyHandle)  { t.Log(hegel.Draw(t, gen.Of[int]())) }
func (m *busy) Rule_Close(t *hegel.T)               { m.handles.Take(t); t.Cleanup(func() {}) }
func (m *busy) Invariant_Any()                      {}

func memoryNow() (m runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m
}

func TestMemoryIsFlatOverManyCases(t *testing.T) {
	for name, c := range map[string]struct {
		check func(any) error
		cases int
	}{
		"sequential": {func(m any) error { return checkSeeded(m, hegel.Cases(10_000), hegel.Steps(4)) }, 10_000},
		"concurrent": {func(m any) error { return checkRounds(m, hegel.Cases(2000), hegel.Steps(2)) }, 2000},
	} {
		var live []runtime.MemStats
		n := 0
		expectPass(t, c.check(&busy{begin: func() {
			if n++; n == c.cases/10 || n == c.cases {
				live = append(live, memoryNow())
			}
		}}))
		// Buffers grow to fit the largest case so far, so objects are the finer measure.
		if early, late := live[0], live[1]; late.HeapObjects > early.HeapObjects+1000 || late.HeapAlloc > early.HeapAlloc+4<<20 {
			t.Errorf("%s: the heap grew from %d objects and %d bytes to %d and %d",
				name, early.HeapObjects, early.HeapAlloc, late.HeapObjects, late.HeapAlloc)
		}
	}
}

func TestMemoryIsLinearInSteps(t *testing.T) {
	bytesPerStep := func(steps int) float64 {
		before := memoryNow().TotalAlloc
		expectPass(t, checkSeeded(&busy{begin: func() {}}, hegel.Steps(steps), hegel.Cases(3)))
		return float64(memoryNow().TotalAlloc-before) / float64(steps)
	}
	if short, long := bytesPerStep(2000), bytesPerStep(20_000); long > 4*short {
		t.Errorf("%.0f bytes a step in short cases, and %.0f in long ones", short, long)
	}
}

func TestLongCaseShrinksInLinearWork(t *testing.T) {
	const steps = 20_000
	var calls, inCase int
	expectTrace(t, checkSeeded(&scripted{
		setup: func(*hegel.T) { inCase = 0 },
		rule: func(t *hegel.T) {
			calls++
			inCase++
			hegel.Draw(t, gen.Of[int]())
		},
		teardown: func(t *hegel.T) { // so that every step runs before the failure
			if inCase >= 2 {
				t.Fail()
			}
		},
	}, hegel.Steps(steps)), "Step[] Step[]")
	if calls > 20*steps {
		t.Errorf("shrinking %d steps made %d calls", steps, calls)
	}
}
