package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/gotest"
)

// versus sets a system against a model.
type versus[S, M any] struct {
	Real  S `hegel:"sut"`
	Model M `hegel:"model"`
}

// Linters overlook types that are only arguments of an embedded versus.
var _ = []any{laggingCell{}, pausingModel{}, walletModel{}, walletJudge{}, sortingSink{}, lendingModel{}, wrongModel{}}

type fifo struct{ items []int }

func (q *fifo) Push(v int) { q.items = append(q.items, v) }

func (q *fifo) Pop() (v int, ok bool) {
	if ok = len(q.items) > 0; ok {
		v, q.items = q.items[0], q.items[1:]
	}
	return v, ok
}

type lifo struct{ fifo }

func (q *lifo) Push(v int) { q.items = slices.Insert(q.items, 0, v) }

type fifoWithMore struct{ fifo }

func (*fifoWithMore) Explode() { panic("a rule that the model lacks") }

func TestModelsMethodsBecomeRules(t *testing.T) {
	expectPass(t, checkSeeded(&versus[fifoWithMore, fifo]{}))
	f := expectTrace(t, checkSeeded(&versus[lifo, fifo]{}), "Push[0] Push[1] Pop[]")
	_, report, _ := strings.Cut(f.Error(), "hegel: ")
	gotest.Golden(t, "testdata/model/sequential.golden", report)
}

type mendedLifo struct{ versus[lifo, fifo] }

func (m *mendedLifo) Rule_Push(v int)  { m.Real.fifo.Push(v) }
func (m *mendedLifo) Rule_Rest() error { return nil }

func TestRuleReplacesADerivedOneAndNeedsNoModelMethod(t *testing.T) {
	expectPass(t, checkSeeded(&mendedLifo{}))
}

type pushPopper interface {
	Push(int)
	Pop() (int, bool)
}

type embeddedSides struct {
	lifo  `hegel:"sut"`
	model *fifo `hegel:"model"`
}

func (m *embeddedSides) Setup() { m.model = &fifo{items: []int{}} }

func TestSidesMayBeInterfacesEmbeddedOrUnexported(t *testing.T) {
	type both = versus[pushPopper, pushPopper]
	expectPass(t, checkSeeded(&both{&fifoWithMore{}, &fifoWithMore{}}))
	expectTrace(t, checkSeeded(func() *both { return &both{&lifo{}, &fifoWithMore{}} }), "Push[0] Push[1] Pop[]")
	expectTrace(t, checkSeeded(&embeddedSides{}), "Push[0] Push[1] Pop[]")
}

func TestModelStartsAsSetupLeftIt(t *testing.T) {
	expectTrace(t, checkSeeded(&versus[fifo, fifo]{Model: fifo{[]int{7}}}), "Pop[]")
}

type remoteFifo struct {
	fifo
	limit int
}

func (q *remoteFifo) Push(ctx context.Context, v int) error {
	if q.fifo.Push(v); len(q.items) > q.limit {
		return io.ErrShortWrite
	}
	return ctx.Err()
}

func TestModelMayOmitContextAndAnErrorThatMustBeNil(t *testing.T) {
	expectPass(t, checkSeeded(&versus[remoteFifo, fifo]{Real: remoteFifo{limit: 50}}))
	expectText(t, expectTrace(t, checkSeeded(&versus[remoteFifo, fifo]{Real: remoteFifo{limit: 1}}), "Push[0] Push[0]").Error(), "short write")
}

// strictList panics at a bad index, so that only guarded calls pass.
type strictList struct{ items []int }

func (l *strictList) Add(v int)     { l.items = append(l.items, v) }
func (l *strictList) First() int    { return l.items[0] }
func (l *strictList) At(i int8) int { return l.items[i] }
func (l *strictList) Cut(i int)     { l.items = slices.Delete(l.items, i, i+1) }
func (l *strictList) Drop()         { l.items = l.items[1:] }

type guardedList struct{ strictList }

func (l *guardedList) Pre_First() bool        { return len(l.items) > 0 }
func (l *guardedList) Ready_Drop() bool       { return len(l.items) > 0 }
func (l *guardedList) Pre_At(i int8) bool     { return i >= 0 && int(i) < len(l.items) }
func (l *guardedList) Pre_Cut() bool          { return len(l.items) > 0 }
func (l *guardedList) Gen_Cut(t *hegel.T) int { return hegel.Draw(t, gen.Range(0, len(l.items)-1)) }

type offByOneList struct{ strictList }

func (l *offByOneList) Cut(i int) { l.strictList.Cut(max(i-1, 0)) }

func TestModelsGuardsAndGeneratorsHold(t *testing.T) {
	expectPass(t, checkSeeded(&versus[strictList, guardedList]{}))
	expectNoText(t, logOfRun(t, &versus[strictList, guardedList]{}), "never completed")
	expectTrace(t, checkSeeded(&versus[offByOneList, guardedList]{}), "Add[0] Add[1] Cut[1] First[]")
}

type grabBag struct {
	items map[int]bool
	keeps bool
}

func (b *grabBag) Add(v int) { b.items[v] = true }

func (b *grabBag) Grab() (int, bool) {
	for v := range b.items {
		b.items[v] = false
		if !b.keeps {
			delete(b.items, v)
		}
		return v, true
	}
	return 0, false
}

type bagJudge struct{ items map[int]bool }

func (b *bagJudge) Add(v int) { b.items[v] = true }

func (b *bagJudge) Post_Grab(v int, ok bool) bool {
	defer delete(b.items, v)
	return ok && b.items[v] || !ok && len(b.items) == 0
}

func TestPostJudgesWhereSeveralResultsAreRight(t *testing.T) {
	m := &versus[grabBag, bagJudge]{grabBag{items: map[int]bool{}}, bagJudge{map[int]bool{}}}
	expectPass(t, checkSeeded(m))
	m.Real.keeps = true
	expectText(t, expectTrace(t, checkSeeded(m), "Add[0] Grab[] Grab[]").Error(), "Post_Grab is false")
}

type constantly[V any] struct{ v V }

func (c constantly[V]) Get() V { return c.v }

func checkResult[V any](got, want V) error {
	type machine = versus[constantly[V], constantly[V]]
	return checkSeeded(func() *machine { return &machine{constantly[V]{got}, constantly[V]{want}} }, hegel.Cases(1), hegel.Steps(2))
}

type resultPage struct{ rows iter.Seq[int] }

func TestHowResultsCompare(t *testing.T) {
	now, nan := time.Now(), math.NaN()
	seq := func(items ...int) iter.Seq[int] { return slices.Values(items) }
	for name, err := range map[string]error{
		"Equal":           checkResult([]time.Time{now}, []time.Time{now.UTC()}),
		"NaN":             checkResult(map[int]float64{1: nan}, map[int]float64{1: nan}),
		"pointers":        checkResult(&fifo{[]int{1}}, &fifo{[]int{1}}),
		"errors.Is":       checkResult(fmt.Errorf("read: %w", io.EOF), io.EOF),
		"message":         checkResult(errors.New("EOF"), io.EOF),
		"iterator":        checkResult(seq(1, 2), seq(1, 2)),
		"pairs":           checkResult(slices.All([]int{5}), maps.All(map[int]int{0: 5})),
		"nested iterator": checkResult([]resultPage{{seq(1)}}, []resultPage{{seq(1)}}),
	} {
		t.Run("same "+name, func(t *testing.T) { expectPass(t, err) })
	}
	for shown, err := range map[string]error{
		"model:  nil":    checkResult([]int{}, nil),
		"model:  0":      checkResult(nan, 0),
		"closed pipe":    checkResult(io.EOF, io.ErrClosedPipe),
		"EOF":            checkResult(nil, io.EOF),
		`model:  "1"`:    checkResult[any](1, "1"),
		"{1, 3}":         checkResult(seq(1, 2), seq(1, 3)),
		"{4, 5}":         checkResult(seq(4, 5), seq(4)),
		"model:  result": checkResult(resultPage{seq(1)}, resultPage{seq(2)}),
		"Get disagrees":  checkResult[any]([]iter.Seq[int]{seq(1)}, []iter.Seq[int]{seq()}),
	} {
		t.Run("other "+shown, func(t *testing.T) { expectFailure(t, err, shown) })
	}
}

func TestEndlessIteratorIsAUsageError(t *testing.T) {
	endless := func(yield func(int) bool) {
		for yield(0) {
		}
	}
	expectUsage(t, checkResult(endless, endless), "Get", "never ends")
}

type filler struct {
	with byte
	kept []byte
}

// Read keeps and changes its argument, which shows if the two sides share it.
func (f *filler) Read(p []byte) int {
	f.kept = p
	for i := range p {
		p[i] += f.with
	}
	return len(p)
}

func (f *filler) Kept() []byte { return f.kept }

func TestEachSideHasItsOwnArgumentsAndTheyAreCompared(t *testing.T) {
	expectPass(t, checkSeeded(&versus[filler, filler]{filler{with: 1}, filler{with: 1}}))
	f := expectTrace(t, checkSeeded(&versus[filler, filler]{filler{with: 1}, filler{with: 2}}), "Read[[0]]")
	expectText(t, f.Error(), "argument 1 is left as")
}

type liveCell struct{ cell [1]int }

func (c *liveCell) Next() []int {
	c.cell[0]++
	return c.cell[:]
}

type tiringCell struct{ liveCell }

func (c *tiringCell) Next() []int {
	c.cell[0] %= 2
	return c.liveCell.Next()
}

func TestResultsAreSnapshottedOnReturn(t *testing.T) {
	f := expectTrace(t, checkSeeded(&versus[liveCell, tiringCell]{}), "Next[] Next[] Next[]")
	if got := fmt.Sprint(f.Steps[0].Results, f.Steps[1].Results); got != "[[1]] [[2]]" {
		t.Errorf("results %s", got)
	}
}

type sortingSink struct{}

func (sortingSink) Take(items []int) { slices.Sort(items) }

type lendingModel struct {
	sortingSink
	items []int
}

func (m *lendingModel) Gen_Take() []int { return m.items }

type lender struct {
	versus[sortingSink, lendingModel]
}

func (m *lender) Invariant_Untouched() bool { return m.Model.items[0] == 2 }

func TestSystemCannotReachTheModelThroughAGen(t *testing.T) {
	m := &lender{}
	m.Model.items = []int{2, 1}
	expectPass(t, checkSeeded(m))
}

type wrongModel struct{}

func (wrongModel) Push(string)       {}
func (wrongModel) Pop() (int, bool)  { return 0, false }
func (wrongModel) Post_Pop(int) bool { return true }
func (wrongModel) Peek()             {}
func (wrongModel) Pre_Shift() bool   { return true }
func (wrongModel) Ready_Pop() int    { return 0 }
func (wrongModel) Gen_Push() bool    { return true }
func (wrongModel) String() string    { return "" }

type wronglyModelled struct{ versus[fifo, wrongModel] }

func (*wronglyModelled) Rule_Len() int { return 0 }

func TestModelsMistakesAreUsageErrors(t *testing.T) {
	err := checkSeeded(&wronglyModelled{})
	expectUsage(t, err)
	gotest.Golden(t, "testdata/model/usage.golden", err.Error())
	expectUsage(t, checkSeeded(&versus[fifo, *fifo]{}), "field Model is nil")
	expectUsage(t, checkSeeded(&versus[fifo, struct{}]{}), "no exported methods")
}

type plainTally struct{ n int }

func (c *plainTally) Add(n int8) { c.n += int(n) }
func (c *plainTally) Get() int   { return c.n }

func BenchmarkModelledRule(b *testing.B) {
	const steps = 50
	b.ReportAllocs()
	if err := hegel.Check(&versus[plainTally, plainTally]{}, hegel.Cases(b.N/steps+1), hegel.Steps(steps)); err != nil {
		b.Fatal(err)
	}
}
