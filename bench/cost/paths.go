package cost

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

var hegelLoads = []Load{
	{"model", checkTool, check(func(m *meter) any { return &modelled{Meter: m} })},
	{"pool", checkTool, check(func(m *meter) any { return &pooled{Meter: m} })},
	{"Draw", checkTool, check(func(m *meter) any { return &drawing{m} })},
	{"Assume, rejecting half", checkTool, check(func(m *meter) any { return &assuming{m} })},
	{"big prototype", checkTool, check(newBig)},
	{"10,000 steps", checkTool, check(func(m *meter) any { return &twoInts{m} }, hegel.Steps(10_000), hegel.Cases(5))},
	{"a case of a property", "hegel.CheckAll", checkProperty},
	{"a whole run of one call", checkTool, checkOnce},
	{"concurrent rounds", "hegel.CheckConcurrent", checkRounds},
}

func checkProperty(m *meter, seed uint64) error {
	return hegel.CheckAll(func(_, _ int) { m.calls++ }, hegel.Seed(seed), hegel.Cases(batchCalls))
}

func checkOnce(m *meter, seed uint64) error {
	return hegel.Check(&twoInts{m}, hegel.Seed(seed), hegel.Cases(1), hegel.Steps(1))
}

type modelled struct {
	Meter *meter        `hegel:"shared"`
	Real  register      `hegel:"sut"`
	Model registerModel `hegel:"model"`
}

func (m *modelled) Setup() { m.Real.meter = m.Meter }

type register struct {
	meter *meter
	value int
}

func (r *register) Set(v int) { r.meter.calls++; r.value = v }
func (r *register) Get() int  { r.meter.calls++; return r.value }

type registerModel struct{ value int }

func (r *registerModel) Set(v int) { r.value = v }
func (r *registerModel) Get() int  { return r.value }

type handle int

type pooled struct {
	Meter   *meter `hegel:"shared"`
	Handles hegel.Pool[handle]
	last    handle
}

func (m *pooled) Rule_Open() handle { m.Meter.calls++; m.last++; return m.last }
func (m *pooled) Rule_Use(handle)   { m.Meter.calls++ }

type drawing struct {
	Meter *meter `hegel:"shared"`
}

var percent = gen.Range(0, 100)

func (m *drawing) Rule_A(t *hegel.T) { m.Meter.calls++; hegel.Draw(t, percent) }
func (m *drawing) Rule_B(t *hegel.T) { m.Rule_A(t) }

// assuming counts rejected calls too.
type assuming struct {
	Meter *meter `hegel:"shared"`
}

func (m *assuming) Rule_A(t *hegel.T, ok bool) { m.Meter.calls++; t.Assume(ok) }
func (m *assuming) Rule_B(t *hegel.T, ok bool) { m.Rule_A(t, ok) }

// big has a thousand map entries and a thousand pointers to copy for each case.
type big struct {
	noArguments
	index map[int]int
	rows  []*[8]int
}

func newBig(m *meter) any {
	b := &big{noArguments: noArguments{m}, index: map[int]int{}}
	for i := range 1000 {
		b.index[i], b.rows = i, append(b.rows, &[8]int{i})
	}
	return b
}
