package cost

import (
	"fmt"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	gopgen "github.com/leanovate/gopter/gen"
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs/standalone"
	"pgregory.net/rapid"
)

// Default steps per case, which set how many cases make a batch.
const hegelSteps, rapidSteps, gopterSteps = 50, 30, 50

const checkTool = "hegel.Check"

func sharedLoads() []Load {
	var loads []Load
	for _, s := range shapes {
		loads = append(loads,
			Load{s.name, checkTool, check(s.hegel)},
			Load{s.name, "hegel.Run", s.runHegel},
			Load{s.name, "rapid", s.runRapid},
			Load{s.name, "gopter", s.runGopter})
	}
	return loads
}

func check(machine func(*meter) any, opts ...hegel.Option) func(*meter, uint64) error {
	return func(m *meter, seed uint64) error {
		return hegel.Check(machine(m), append([]hegel.Option{hegel.Seed(seed), hegel.Cases(batchCalls / hegelSteps)}, opts...)...)
	}
}

func (s shape) runHegel(m *meter, seed uint64) error {
	var t quietTB
	hegel.Run(&t, s.hegel(m), hegel.Seed(seed), hegel.Cases(batchCalls/hegelSteps))
	return t.err
}

func (s shape) runRapid(m *meter, seed uint64) error {
	rule := s.rapid(m)
	return standalone.Rapid(seed, batchCalls/rapidSteps, func(t *rapid.T) {
		t.Repeat(map[string]func(*rapid.T){"A": rule, "B": rule})
	})
}

func (s shape) runGopter(m *meter, seed uint64) error {
	rules := gopgen.OneGenOf(s.gopter(m), s.gopter(m))
	parameters := gopter.DefaultTestParametersWithSeed(int64(seed))
	parameters.MinSuccessfulTests = batchCalls / gopterSteps
	result := commands.Prop(&commands.ProtoCommands{
		InitialStateGen: gopgen.Const(0),
		GenCommandFunc:  func(commands.State) gopter.Gen { return rules },
	}).Check(parameters)
	if !result.Passed() {
		return fmt.Errorf("gopter ended with status %v", result.Status)
	}
	return nil
}

func command(rule func()) *commands.ProtoCommand {
	return &commands.ProtoCommand{RunFunc: func(commands.SystemUnderTest) commands.Result {
		rule()
		return nil
	}}
}

func commandOf(rule func(args []any), args ...gopter.Gen) gopter.Gen {
	return gopter.CombineGens(args...).Map(func(values []any) *commands.ProtoCommand {
		return command(func() { rule(values) })
	})
}

// quietTB stands in for a test, so that a command can time hegel.Run. It is
// a zero *testing.T but for the methods that need a test runner.
type quietTB struct {
	testing.T
	err error
}

func (*quietTB) Helper()                     {}
func (*quietTB) Name() string                { return "cost" }
func (*quietTB) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*quietTB) Log(...any)                  {}
func (*quietTB) Logf(string, ...any)         {}

func (t *quietTB) Errorf(format string, args ...any) { t.err = fmt.Errorf(format, args...) }
func (t *quietTB) Error(args ...any)                 { t.Errorf("%s", fmt.Sprint(args...)) }
func (t *quietTB) Fatalf(format string, args ...any) { t.Errorf(format, args...) }
func (t *quietTB) Fatal(args ...any)                 { t.Error(args...) }
