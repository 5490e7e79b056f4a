package acceptance_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// A roll records which methods were called, over all cases.
type roll struct {
	called map[string]int `hegel:"shared"`
}

func newRoll() roll { return roll{map[string]int{}} }

func (r roll) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(slices.Sorted(maps.Keys(r.called)), " "); got != want {
		t.Errorf("called %s, want %s", got, want)
	}
}

type byName struct{ roll }

func (m *byName) Rule_Plain()               { m.called["Plain"]++ }
func (m *byName) Rule_Write_Grouped()       { m.called["Grouped"]++ }
func (m *byName) Pre_Grouped() bool         { m.called["Pre"]++; return true }
func (m byName) Rule_ByValue()              { m.called["ByValue"]++ }
func (m *byName) Invariant_Sampled()        { m.called["Sampled"]++ }
func (m *byName) Invariant_Always_Checked() { m.called["Checked"]++ }
func (m *byName) Helper()                   { m.called["Helper"]++ }
func (m *byName) Rules()                    { m.called["Rules"]++ }
func (m *byName) Prepare()                  { m.called["Prepare"]++ }
func (m *byName) Generate()                 { m.called["Generate"]++ }

func TestMethodsAreFoundByName(t *testing.T) {
	m := &byName{newRoll()}
	expectPass(t, checkSeeded(m))
	m.expect(t, "ByValue Checked Grouped Plain Pre Sampled")
}

type byTag struct {
	roll
	_ struct{} `hegel:"rule=Push,group=write,weight=3"`
	_ struct{} `hegel:"rule=Off,weight=0"`
	_ struct{} `hegel:"invariant=Sorted,always"`
	_ struct{} `hegel:"invariant=Small"`
}

func (m *byTag) Push(int)  { m.called["Push"]++ }
func (m *byTag) Rule_Off() { m.called["Off"]++ }
func (m *byTag) Untagged() { m.called["Untagged"]++ }
func (m *byTag) Sorted()   { m.called["Sorted"]++ }
func (m *byTag) Small()    { m.called["Small"]++ }

func TestMethodsAreFoundByTag(t *testing.T) {
	m := &byTag{roll: newRoll()}
	expectPass(t, checkSeeded(m))
	m.expect(t, "Push Small Sorted")
	if c := m.called; c["Sorted"] < c["Push"] || c["Small"] > c["Push"]/4 {
		t.Errorf("want Sorted after every step and Small sampled, got %v", c)
	}
}

type weighted struct {
	roll
	_ struct{} `hegel:"rule=Heavy,weight=9"`
}

func (m *weighted) Rule_Heavy() { m.called["Heavy"]++ }
func (m *weighted) Rule_Light() { m.called["Light"]++ }

func TestWeightsSetEachRulesShare(t *testing.T) {
	m := &weighted{roll: newRoll()}
	expectPass(t, checkSeeded(m, hegel.Cases(3000)))
	if ratio := float64(m.called["Heavy"]) / float64(m.called["Light"]); ratio < 6 || ratio > 13 {
		t.Errorf("weights of 9 and 1 gave a ratio of %.1f", ratio)
	}
}

type (
	baseRules    struct{ roll }
	pointedRules struct{ calls int }
	derivedRules struct {
		baseRules
		*pointedRules
	}
)

func (m *baseRules) Rule_Inherited()     { m.called["Inherited"]++ }
func (m *baseRules) Rule_Overridden()    { m.called["Hidden"]++ }
func (m *pointedRules) Rule_Pointed()    { m.calls++ }
func (m *derivedRules) Rule_Overridden() { m.called["Overridden"]++ }
func (m *derivedRules) Teardown() {
	if m.calls > 0 {
		m.called["Pointed"]++
	}
}

func TestEmbeddedStructsBringTheirRules(t *testing.T) {
	m := &derivedRules{baseRules{newRoll()}, &pointedRules{}}
	expectPass(t, checkSeeded(m))
	m.expect(t, "Inherited Overridden Pointed")
}

type distinctOf[V comparable] struct{ seen []V }

func (m *distinctOf[V]) Rule_Add(v V) {
	if !slices.Contains(m.seen, v) {
		m.seen = append(m.seen, v)
	}
}
func (m *distinctOf[V]) Invariant_Single() bool { return len(m.seen) < 2 }

func TestGenericMachines(t *testing.T) {
	expectText(t, expectTrace(t, checkSeeded(&distinctOf[uint8]{}), "Add[0] Add[1]").Error(), "distinctOf[uint8]{}")
	expectTrace(t, checkSeeded(&distinctOf[bool]{}), "Add[false] Add[true]")
}

type leadingParams struct{ roll }

func (m *leadingParams) note(name string, ok bool) bool {
	if ok {
		m.called[name]++
	}
	return true
}
func (m *leadingParams) Setup(ctx context.Context, _ int) { m.note("Setup", ctx.Err() == nil) }
func (m *leadingParams) Rule_A(t *hegel.T, _ int)         { m.note("A", t.Name() != "") }
func (m *leadingParams) Rule_B(t testing.TB, _ ...string) { m.note("B", t.Name() != "") }
func (m *leadingParams) Rule_C(ctx context.Context)       { m.note("C", ctx.Err() == nil) }
func (m *leadingParams) Pre_A(t testing.TB, _ int) bool   { return m.note("Pre", t.Name() != "") }
func (m *leadingParams) Gen_A(ctx context.Context) int    { m.note("Gen", ctx.Err() == nil); return 0 }
func (m *leadingParams) Invariant_I(t testing.TB) bool    { return m.note("I", t.Name() != "") }
func (m *leadingParams) Teardown(ctx context.Context)     { m.note("Teardown", ctx.Err() == nil) }

func TestAnyMethodMayFirstTakeATestOrContext(t *testing.T) {
	m := &leadingParams{newRoll()}
	expectPass(t, checkSeeded(m))
	m.expect(t, "A B C Gen I Pre Setup Teardown")
}

// A breakable machine fails in its second step, in the way that it is told.
type breakable struct {
	how   string
	steps int
}

func (m *breakable) is(how string) bool { return m.steps >= 2 && m.how == how }

func (m *breakable) errorIf(how string) error {
	if m.is(how) {
		return errors.New("it broke")
	}
	return nil
}

func (m *breakable) Rule_Step(t *hegel.T) (bool, error) {
	m.steps++
	if m.is("rule panics") {
		panic("it broke")
	}
	if m.is("rule fails T") {
		t.Error("it broke")
	}
	return false, m.errorIf("rule returns an error")
}
func (m *breakable) Invariant_Bool() bool   { return !m.is("invariant is false") }
func (m *breakable) Invariant_Error() error { return m.errorIf("invariant returns an error") }
func (m *breakable) Teardown() error        { return m.errorIf("Teardown returns an error") }
func (m *breakable) Invariant_Void(t *hegel.T) {
	if m.is("invariant panics") {
		panic("it broke")
	}
	if m.is("invariant fails T") {
		t.Fatal("it broke")
	}
}

func TestWaysToFail(t *testing.T) {
	expectPass(t, checkSeeded(&breakable{})) // a rule's false is only a result
	for how, texts := range map[string][]string{
		"rule panics":                {"Step", "it broke"},
		"rule fails T":               {"Step", "it broke"},
		"rule returns an error":      {"Step", "it broke"},
		"invariant is false":         {"Bool"},
		"invariant returns an error": {"Error", "it broke"},
		"invariant panics":           {"Void", "it broke"},
		"invariant fails T":          {"Void", "it broke"},
		"Teardown returns an error":  {"Teardown", "it broke"},
	} {
		t.Run(how, func(t *testing.T) {
			expectText(t, expectTrace(t, checkSeeded(&breakable{how: how}), "Step[] Step[]").Error(), texts...)
		})
	}
}

type concreteError struct{}

func (concreteError) Rule_Open(n uint8) *fs.PathError {
	if n < 4 {
		return nil
	}
	return &fs.PathError{Op: "open", Err: fs.ErrNotExist}
}

func TestErrorOfAConcreteTypeFailsTheRule(t *testing.T) {
	expectTrace(t, checkSeeded(&concreteError{}), "Open[4]")
}

type guardedStack struct {
	roll
	items []int
}

func (m *guardedStack) Pre_Push(v int) bool { return v >= 5 }
func (m *guardedStack) Pre_Pop() bool       { return len(m.items) > 1 }
func (m *guardedStack) Rule_Push(v int) {
	if v < 5 {
		m.called["Push below 5"]++
	}
	m.items = append(m.items, v)
}
func (m *guardedStack) Rule_Pop() error {
	if len(m.items) <= 1 {
		m.called["Pop too soon"]++
	}
	return errors.New("broken")
}

func TestPreconditionsHoldWhileShrinking(t *testing.T) {
	m := &guardedStack{roll: newRoll()}
	expectTrace(t, checkSeeded(m), "Push[5] Push[5] Pop[]")
	m.expect(t, "")
}

type inserter struct{ items []string }

func (m *inserter) Gen_Insert(t *hegel.T) (index int, v string) {
	return hegel.Draw(t, gen.Range(0, len(m.items))), hegel.Draw(t, gen.OneOf("a", "b"))
}
func (m *inserter) Rule_Edit_Insert(index int, v string) { m.items = slices.Insert(m.items, index, v) }
func (m *inserter) Invariant_Short() bool                { return len(m.items) < 3 }

func TestGenDrawsWithTheStateInView(t *testing.T) {
	expectTrace(t, checkSeeded(&inserter{}), "Insert[0 a] Insert[0 a] Insert[0 a]")
}

type configured struct {
	idler
	Cap   int    `hegel:"min=3,max=90"`
	mode  string `hegel:"oneof=fast|safe"`
	extra uint8
}

func (m *configured) Setup(extra uint8) error {
	if m.extra = extra; m.Cap < 3 || m.mode == "" {
		return errors.New("Setup ran before the fields were drawn")
	}
	return nil
}
func (m *configured) Invariant_Fits() bool { return m.Cap < 17 || m.mode != "safe" || m.extra < 4 }

func TestConfigurationIsDrawnShrunkAndReported(t *testing.T) {
	f := expectTrace(t, checkSeeded(&configured{}), "")
	expectText(t, f.Error(), `configured{Cap: 17, mode: "safe"}`, "Setup(4)", "Fits")
}

type failingSetup struct{ idler }

func (failingSetup) Setup() error { return errors.New("no database") }

func TestSetupsErrorFailsTheCase(t *testing.T) {
	expectText(t, expectTrace(t, checkSeeded(&failingSetup{}), "").Error(), "Setup", "no database")
}

func TestTeardownFollowsEverySetup(t *testing.T) {
	for name, rule := range map[string]func(*hegel.T){
		"pass":   nil,
		"panic":  func(*hegel.T) { panic("x") },
		"Fatal":  func(t *hegel.T) { t.Fatal("x") },
		"reject": func(t *hegel.T) { t.SkipNow() },
	} {
		var events string
		err := checkSeeded(&scripted{
			setup:    func(*hegel.T) { events += "(" },
			rule:     rule,
			teardown: func(*hegel.T) { events += ")" },
		}, hegel.Cases(5))
		if (err == nil) != (name == "pass") || events == "" || strings.ReplaceAll(events, "()", "") != "" {
			t.Errorf("%s: Setup and Teardown ran as %s, with the verdict %v", name, events, err)
		}
	}
}

func TestTeardownsFailureDoesNotHideTheFirst(t *testing.T) {
	f := expectFailure(t, checkSeeded(&scripted{
		rule:     func(t *hegel.T) { t.Fatal("the cause") },
		teardown: func(*hegel.T) { panic("a consequence") },
	}))
	headline, _, _ := strings.Cut(f.Error(), "\n")
	expectText(t, headline, "the cause")
}

type rolledSystem struct{ roll }

func (s *rolledSystem) Put(int)     { s.called["Put"]++ }
func (s *rolledSystem) Get() error  { s.called["Get"]++; return errors.New("only a result") }
func (s *rolledSystem) Close()      { s.called["Close"]++ }
func (s *rolledSystem) Each(func()) { s.called["Each"]++ }
func (s *rolledSystem) Reset()      { s.called["Reset"]++ }

type wholeSystem struct {
	system rolledSystem `hegel:"sut"`
	_      struct{}     `hegel:"rule=Close,weight=0"`
}

func (m *wholeSystem) Rule_Reset() { m.system.called["Rule_Reset"]++ }

func TestSystemsMethodsBecomeRules(t *testing.T) {
	m := &wholeSystem{system: rolledSystem{newRoll()}}
	expectText(t, logOfRun(t, m), "Each", "finds only panics, hangs and broken invariants")
	m.system.expect(t, "Get Put Rule_Reset")
}

func TestSystemsDeclaredTypeNarrowsItsRules(t *testing.T) {
	type narrow struct {
		System interface{ Put(int) } `hegel:"sut"`
	}
	r := newRoll()
	expectPass(t, checkSeeded(func() *narrow { return &narrow{&rolledSystem{r}} }))
	r.expect(t, "Put")
}
