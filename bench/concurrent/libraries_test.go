package concurrent_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/alphadose/haxmap"
	"github.com/cornelk/hashmap"
	"github.com/puzpuzpuz/xsync/v4"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/sched"
)

// claims is the model of a map whose keys are claimed once.
type claims struct{ items map[int]int }

func (m *claims) Get(key int) (int, bool) { v, ok := m.items[key]; return v, ok }

func (m *claims) GetOrSet(key, value int) (actual int, loaded bool) {
	if v, ok := m.items[key]; ok {
		return v, true
	}
	m.items[key] = value
	return value, false
}

type haxmapMachine struct {
	Real  *haxmap.Map[int, int] `hegel:"sut"`
	Model claims                `hegel:"model"`
}

func (m *haxmapMachine) Setup() { m.Real, m.Model.items = haxmap.New[int, int](), map[int]int{} }

// untilFailure repeats a run, since a busy machine may give one no chance to race.
func untilFailure(t *testing.T, machine any, opts ...hegel.ConcurrentOption) *hegel.Failure {
	t.Helper()
	if min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) < 2 && !sched.Available() {
		t.Skip("a narrow race takes two processors")
	}
	for run := range 60 {
		err := hegel.CheckConcurrent(machine, opts...)
		if f, ok := errors.AsType[*hegel.Failure](err); ok {
			t.Logf("run %d: %v", run+1, f)
			return f
		} else if err != nil {
			t.Fatal(err)
		}
	}
	t.Fatal("no failure")
	return nil
}

func TestHaxmapLetsTwoCallsClaimAKey(t *testing.T) {
	for range 20 { // the map has other races, which may be met first
		claimed := map[any]bool{}
		for _, step := range untilFailure(t, &haxmapMachine{}).Steps {
			if step.Rule == "GetOrSet" && len(step.Results) == 2 && step.Results[1] == false {
				if claimed[step.Args[0]] {
					return
				}
				claimed[step.Args[0]] = true
			}
		}
	}
	t.Error("no key was claimed twice")
}

type clearable struct{ items map[int]int }

func (m *clearable) Clear()                   { m.items = map[int]int{} }
func (m *clearable) Store(key, value int)     { m.items[key] = value }
func (m *clearable) Load(key int) (int, bool) { v, ok := m.items[key]; return v, ok }

type xsyncMachine struct {
	Real  *xsync.Map[int, int] `hegel:"sut"`
	Model clearable            `hegel:"model"`
}

func (m *xsyncMachine) Setup() { m.Real, m.Model.items = xsync.NewMap[int, int](), map[int]int{} }

// A Clear that meets another resize leaves the work to that, and may return before it is done.
func TestXsyncLosesAClear(t *testing.T) {
	if !sched.Available() {
		t.Skip("needs go tool hegel test")
	}
	if f := untilFailure(t, &xsyncMachine{}); !strings.Contains(f.Error(), "Clear()") {
		t.Error("the failure has no Clear")
	}
}

type hashmapMachine struct{ real *hashmap.Map[int, int] }

func (m *hashmapMachine) Setup()                          { m.real = hashmap.New[int, int]() }
func (m *hashmapMachine) Rule_Set(key, value int)         { m.real.Set(key, value) }
func (m *hashmapMachine) Rule_GetOrInsert(key, value int) { m.real.GetOrInsert(key, value) }
func (m *hashmapMachine) Rule_Del(key int)                { m.real.Del(key) }

// The hang leaves goroutines spinning, so the test runs itself in another process.
func TestHashmapHangs(t *testing.T) {
	if os.Getenv("HASHMAP_CHILD") != "" {
		_ = untilFailure(t, &hashmapMachine{}, hegel.Timeout(500*time.Millisecond))
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestHashmapHangs$", "-test.timeout=3m", "-test.v")
	cmd.Env = append(cmd.Environ(), "HASHMAP_CHILD=1")
	out, _ := cmd.CombinedOutput()
	report := string(out)
	if strings.Contains(report, "--- SKIP") {
		t.Skip(report)
	}
	t.Log(report)
	if !strings.Contains(report, " hung: ") || !strings.Contains(report, "github.com/cornelk/hashmap.") {
		t.Error("want a hang, with a stack inside the map")
	}
}
