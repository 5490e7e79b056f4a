package acceptance_test

import (
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

type (
	LeftTwin  struct{}
	RightTwin struct{}
)

func (LeftTwin) Rule_Twin()  {}
func (RightTwin) Rule_Twin() {}

// A botched machine has one of every mistake.
type botched struct {
	idler
	LeftTwin
	RightTwin
	Unknown  int           `hegel:"mni=1"`
	Garbled  int           `hegel:"min=one"`
	Reversed int           `hegel:"min=5,max=1"`
	Channel  chan struct{} `hegel:"shared"`
	Callback func()
	_        struct{} `hegel:"rule=Missing"`
	_        struct{} `hegel:"invariant=Absent"`
}

func (*botched) Setup() int                { panic("a case ran") }
func (*botched) Teardown(int)              {}
func (*botched) TearDown()                 {}
func (*botched) RulePush()                 {}
func (*botched) Rules_Pull()               {}
func (*botched) Invarient_X()              {}
func (*botched) Rule_A_B_C()               {}
func (*botched) Rule_Read_Same()           {}
func (*botched) Rule_Write_Same()          {}
func (*botched) Pre_Nothing() bool         { return true }
func (*botched) Gen_Nobody() int           { return 0 }
func (*botched) Rule_Put(int, string)      {}
func (*botched) Pre_Put(string) bool       { return true }
func (*botched) Gen_Put() int              { return 0 }
func (*botched) Pre_Idle() error           { return nil }
func (*botched) Post_Idle() bool           { return true }
func (*botched) Invariant_Count() int      { return 0 }
func (*botched) Invariant_Needy(int)       {}
func (*botched) Rule_Copy(io.Reader)       {}
func (*botched) Rule_Visit(func(int) bool) {}

func TestEveryMistakeIsNamedAtOnceWithItsMend(t *testing.T) {
	err := hegel.Check(&botched{Channel: make(chan struct{}), Callback: func() {}}, hegel.Steps(0))
	expectUsage(t, err, "botched")
	expectNoText(t, err.Error(), "a case ran", "Channel")
	for name, mend := range map[string]string{
		"Steps(0)":         "at least 1",
		"Rule_Twin":        "rename one",
		"field Unknown":    "did you mean min?",
		"field Garbled":    "whole number",
		"field Reversed":   "swap them",
		"botched.Callback": "build it in Setup",
		"rule=Missing":     "add an exported method Missing",
		"invariant=Absent": "add an exported method Absent",
		"Setup returns":    "nothing, or an error",
		"Teardown takes":   "may take only",
		"TearDown":         "rename it Teardown",
		"RulePush":         "rename it Rule_Push",
		"Rules_Pull":       "rename it Rule_Pull",
		"Invarient_X":      "rename it Invariant_X",
		"Rule_A_B_C":       "Rule_Group_Name",
		"Rule_Write_Same":  "rename one",
		"Pre_Nothing":      "add Rule_Nothing",
		"Gen_Nobody":       "add Rule_Nobody",
		"Pre_Put":          "(int, string)",
		"Gen_Put":          "(int, string)",
		"Pre_Idle":         "must return bool",
		"Post_Idle":        "move it",
		"Invariant_Count":  "a bool or an error",
		"Invariant_Needy":  "may take only",
		"Rule_Copy":        "Use",
		"Rule_Visit":       "Gen_",
	} {
		expectText(t, lineWith(t, err.Error(), name), mend)
	}
}

func TestUnusableMachines(t *testing.T) {
	type allOff struct {
		idler
		_ struct{} `hegel:"rule=Idle,weight=0"`
	}
	type nilSystem struct {
		System *rolledSystem `hegel:"sut"`
	}
	type twoSystems struct {
		A, B idler `hegel:"sut"`
	}
	for name, c := range map[string]struct {
		machine    any
		what, mend string
	}{
		"nil":                  {nil, "nil", "pass a pointer"},
		"nil pointer":          {(*idler)(nil), "nil", "pass a pointer"},
		"nil function":         {(func() *idler)(nil), "nil", "pass a pointer"},
		"struct":               {idler{}, "a struct", "&idler{}"},
		"number":               {7, "int", "pass a pointer"},
		"pointer to pointer":   {new(&idler{}), "**idler", "pass a pointer"},
		"function of nothing":  {func() {}, "returns", "a pointer to a struct"},
		"function of a struct": {func() idler { return idler{} }, "returns", "a pointer to a struct"},
		"function of nil":      {func() *idler { return nil }, "returned nil", "return a new machine"},
		"function of a reader": {func(io.Reader) *idler { return &idler{} }, "io.Reader", "Use"},
		"no rules":             {&struct{}{}, "no rules", "Rule_Push"},
		"every rule off":       {&allOff{}, "no rules", "weight=0"},
		"nil system":           {&nilSystem{}, "System is nil", "set it in Setup"},
		"two systems":          {&twoSystems{}, "A and B", "only one"},
	} {
		t.Run(name, func(t *testing.T) {
			expectUsage(t, checkSeeded(c.machine), c.what, c.mend)
			expectUsage(t, checkRounds(c.machine), c.what, c.mend)
		})
	}
}

// Each of these takes a W in one place.
type (
	ruleTaking[W any]      struct{}
	setupTaking[W any]     struct{ idler }
	guardTaking[W any]     struct{ idler }
	invariantTaking[W any] struct{ idler }
	systemTaking[W any]    struct{}
	modelTaking[W any]     struct{}
)

func (ruleTaking[W]) Rule_Put(W, int)      {}
func (setupTaking[W]) Setup(W)             {}
func (guardTaking[W]) Pre_Idle(W) bool     { return true }
func (invariantTaking[W]) Invariant_Any(W) {}
func (systemTaking[W]) Dump(W)             {}
func (modelTaking[W]) Idle(W)              {}

func expectWrongT[W any](t *testing.T, name string) {
	t.Helper()
	type modelled struct {
		idler
		Model modelTaking[W] `hegel:"model"`
	}
	for method, err := range map[string]error{
		"Rule_Put":      checkSeeded(&ruleTaking[W]{}),
		"Setup":         checkSeeded(&setupTaking[W]{}),
		"Pre_Idle":      checkSeeded(&guardTaking[W]{}),
		"Invariant_Any": checkSeeded(&invariantTaking[W]{}),
		"Idle":          checkSeeded(&modelled{}),
		"New":           checkSeeded(func(W) *idler { return &idler{} }),
		"property":      hegel.CheckAll(func(W) {}),
	} {
		expectUsage(t, err, method+" takes a "+name, "take a *hegel.T or a testing.TB")
		if strings.Contains(err.Error(), "\n") {
			t.Errorf("want one problem, got %v", err)
		}
	}
	// The system's method is left out, as any other that cannot be called.
	expectPass(t, checkSeeded(&struct {
		idler
		System systemTaking[W] `hegel:"sut"`
	}{}, hegel.Cases(2)))
}

func TestWrongKindOfTIsNamed(t *testing.T) {
	expectWrongT[*testing.T](t, "*testing.T")
	expectWrongT[*testing.B](t, "*testing.B")
	expectWrongT[*testing.F](t, "*testing.F")
	expectWrongT[hegel.T](t, "hegel.T by value")
}

func TestMalformedTag(t *testing.T) {
	// go vet would refuse this tag in source.
	typ := reflect.StructOf([]reflect.StructField{{Name: "Size", Type: reflect.TypeFor[int](), Tag: `hegel:min=1`}})
	expectUsage(t, hegel.Check(reflect.New(typ).Interface()), "field Size", `hegel:"key,key=value"`)
}

func TestOptionsOutOfRange(t *testing.T) {
	for want, option := range map[string]hegel.ConcurrentOption{
		"Steps(-1) is out of range; it must be at least 1":           hegel.Steps(-1),
		"Steps(1000001) is out of range; it must be at most 1000000": hegel.Steps(1_000_001),
		"Cases(0) is out of range":                                   hegel.Cases(0),
		"Budget(0s) is out of range; it must be above 0":             hegel.Budget(0),
		"Timeout(-1s) is out of range":                               hegel.Timeout(-time.Second),
		"Parallel(0) is out of range":                                hegel.Parallel(0),
		"MinConcurrency(0) is out of range":                          hegel.MinConcurrency(0),
		"MaxConcurrency(0) is out of range":                          hegel.MaxConcurrency(0),
		"MaxConcurrency(257) is out of range":                        hegel.MaxConcurrency(257),
		"an option is nil":                                           nil,
		"Use of a generator of int":                                  hegel.Use(gen.Range(2, 1)),
		"before it is set":                                           hegel.Use(gen.Generator[int]{}),
	} {
		expectUsage(t, hegel.CheckConcurrent(&idler{}, option), want)
	}
	expectUsage(t, hegel.CheckConcurrent(&idler{}, hegel.MinConcurrency(3), hegel.MaxConcurrency(2)), "MinConcurrency(3) is above MaxConcurrency(2)")
}

func TestMachinesPreconditionNeedsASingleWorker(t *testing.T) {
	expectUsage(t, checkRounds(&byName{newRoll()}), "Pre_Grouped", "move it to a model")
	expectPass(t, checkRounds(&byName{newRoll()}, hegel.MaxConcurrency(1)))
}

func TestRunInWhichNoRuleCompletesFails(t *testing.T) {
	m := &scripted{rule: func(t *hegel.T) { t.Assume(false) }}
	expectUsage(t, checkSeeded(m, hegel.Cases(3)), "no rule ever completed", "Step")
	expectUsage(t, checkRounds(m, hegel.Cases(3)), "no rule ever completed", "Step")
}

type unnamed struct{ idler }

func (unnamed) Invariant() bool     { return false }
func (unnamed) Inv_Sorted() bool    { return false }
func (unnamed) Always_Sorted() bool { return false }
func (unnamed) PreIdle() bool       { return false }
func (unnamed) PreOrder()           {}

func TestChecksThatWouldNeverRunAreRefused(t *testing.T) {
	err := hegel.Check(&unnamed{})
	expectUsage(t, err, "Invariant_Name", "Invariant_Sorted", "Invariant_Always_Sorted", "Pre_Idle")
	expectNoText(t, err.Error(), "PreOrder")
}
