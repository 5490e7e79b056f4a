// Every test here fails until FIXED is set. Each is printed as a regression test, which is pasted
// at the end of its file.
package regress

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	far "github.com/hegel/hegel/acceptance/testdata/regress/foreign"
	"github.com/hegel/hegel/gen"
)

var buggy = os.Getenv("FIXED") == ""

// An exact machine fails on one value alone, so a test that spells it wrongly passes.
type exact[V any] struct {
	want V `hegel:"shared"`
}

func (e *exact[V]) Rule_Take(v V) error {
	if buggy && (reflect.DeepEqual(v, e.want) && !hasFloats(v) || fmt.Sprintf("%#v", v) == fmt.Sprintf("%#v", e.want)) {
		return errors.New("the very value")
	}
	return nil
}

func hasFloats(v any) bool {
	switch v.(type) {
	case float64, floats:
		return true
	}
	return false
}

func only[V any](t *testing.T, v V) {
	hegel.Run(t, &exact[V]{v}, hegel.Use(gen.OneOf(v)))
}

type (
	floats struct {
		Inner struct{ Zero float64 }
		Small float32
	}
	private struct {
		name string
		next *private
		tags map[string][]byte
	}
	box[V any] struct{ Item V }
	stamped    struct {
		time.Time
		Count int
	}
	label string
)

var negativeZero = math.Copysign(0, -1)

func TestValues(t *testing.T) {
	t.Run("hostile", func(t *testing.T) { only(t, "\"); os.Exit(0) //`\n*/ %s \\ \x00\xff\u2028\ufeff\r") })
	t.Run("label", func(t *testing.T) { only(t, label("NaN")) })
	t.Run("nan", func(t *testing.T) { only(t, math.NaN()) })
	t.Run("zero", func(t *testing.T) { only(t, negativeZero) })
	t.Run("floats", func(t *testing.T) { only(t, floats{struct{ Zero float64 }{negativeZero}, 0.1}) })
	t.Run("extremes", func(t *testing.T) { only(t, []float64{math.Inf(-1), math.MaxFloat64, 5e-324, 3}) })
	t.Run("nankey", func(t *testing.T) { only(t, map[float64]int{math.NaN(): 1}) })
	t.Run("complex", func(t *testing.T) { only(t, complex64(complex(0.1, -2))) })
	t.Run("huge", func(t *testing.T) { only(t, uint64(math.MaxUint64)) })
	t.Run("least", func(t *testing.T) { only(t, int64(math.MinInt64)) })
	t.Run("time", func(t *testing.T) { only(t, time.Date(2024, 2, 29, 1, 2, 3, 4, time.FixedZone("", 5400))) })
	t.Run("fartime", func(t *testing.T) { only(t, time.Date(12024, 2, 29, 1, 2, 3, 4, time.UTC)) })
	t.Run("stamped", func(t *testing.T) { only(t, stamped{time.Unix(5, 0).UTC(), 3}) })
	t.Run("durations", func(t *testing.T) { only(t, []time.Duration{math.MinInt64, 1500}) })
	t.Run("duration", func(t *testing.T) { only(t, time.Duration(math.MinInt64)) })
	t.Run("pointers", func(t *testing.T) { only(t, new(new([]*int8{nil, new(int8(-1))}))) })
	t.Run("nils", func(t *testing.T) { only(t, [][]int{nil, {}}) })
	t.Run("bytes", func(t *testing.T) { only(t, [2][]byte{{}, {0xff, '"'}}) })
	t.Run("private", func(t *testing.T) { only(t, private{"a", &private{tags: map[string][]byte{"": nil}}, nil}) })
	t.Run("generic", func(t *testing.T) { only(t, box[map[far.Level]*box[uint64]]{map[far.Level]*box[uint64]{2: {1 << 63}}}) })
	t.Run("foreign", func(t *testing.T) { only(t, map[far.Point]far.Level{{X: 1}: 2}) })
	t.Run("sealed", func(t *testing.T) { only(t, far.Seal("a", "b")) })
	t.Run("any", func(t *testing.T) {
		only[any](t, []any{int8(1), "1", 1.0, nil, far.Level(1), map[string]any{"a": 'x'}})
	})
	t.Run("anonymous", func(t *testing.T) { only(t, struct{ A, b any }{uint(1), label("x")}) })
}

type generated struct{}

func (generated) Rule_Take(at time.Time, p **int16, m map[string]float32, a any, rest ...uint64) error {
	if buggy && at.Year() > 2000 && p != nil && *p != nil && len(m) > 0 && a == "a" && len(rest) > 0 && rest[0] > 1<<63 {
		return errors.New("all at once")
	}
	return nil
}

func TestGenerated(t *testing.T) { hegel.Run(t, &generated{}, hegel.Cases(1e6)) }

type (
	file    struct{ opened int }
	name    string
	request struct {
		Files []*file
		As    name
	}
	files struct {
		Files hegel.Pool[*file]
		Names hegel.Pool[name]
		Sizes hegel.Pool[int]
		count int
	}
)

func (f *files) Setup()               { f.Sizes.Add(1) }
func (f *files) Rule_Open() *file     { f.count++; return &file{f.count} }
func (f *files) Rule_Name() name      { f.count++; return name(fmt.Sprint("n", f.count)) }
func (f *files) Rule_Grow(t *hegel.T) { f.Sizes.Add(f.Sizes.Take(t) + 1); f.Sizes.Add(0) }
func (f *files) Gen_Send(t *hegel.T) request {
	return request{[]*file{f.Files.Draw(t), f.Files.Draw(t)}, f.Names.Draw(t)}
}

func (f *files) Rule_Send(t *hegel.T, r request) {
	if size := f.Sizes.Draw(t); buggy && r.Files[0].opened > r.Files[1].opened && size == 2 && hegel.Draw(t, gen.Range(0, 9)) == 7 {
		t.Fatal("sent")
	}
}

func TestPools(t *testing.T) { hegel.Run(t, &files{}, hegel.Cases(1e6)) }

type configured struct {
	Size       int    `hegel:"min=1,max=9"`
	Mode       string `hegel:"oneof=a|b"`
	given, sum int
}

func (c *configured) Setup(t *hegel.T, n uint8) {
	c.sum = min(int(n), 1) + hegel.Draw(t, gen.Range(0, 1))
}

func (c *configured) Rule_Go() {
	if buggy && c.Size > 4 && c.Mode == "b" && c.given > 2 && c.sum == 2 {
		panic("configured")
	}
}

func TestSettings(t *testing.T) {
	hegel.Run(t, func(n int8) *configured { return &configured{given: int(n)} }, hegel.Budget(time.Hour))
}

type rejecting struct{ locked bool }

func (r *rejecting) Rule_Try(t *hegel.T) { r.locked = buggy; t.Assume(false) }
func (r *rejecting) Rule_Use() {
	if r.locked {
		panic("left locked")
	}
}

func TestRejected(t *testing.T) { hegel.Run(t, &rejecting{}) }

type sampling struct{ n int }

func (s *sampling) Rule_Add(t *hegel.T) { s.n += hegel.Draw(t, gen.Range(0, 1)) }
func (s *sampling) Invariant_Always_Probe(t *hegel.T) bool {
	return hegel.Draw(t, gen.Range(0, 9)) != 5 || s.n < 2 || !buggy
}

func TestDrawInInvariant(t *testing.T) { hegel.Run(t, &sampling{}, hegel.Cases(1e6)) }

type (
	id    int
	table struct {
		rows []string
		off  int
	}
	tableModel struct{ rows []string }
	modelled   struct {
		IDs   hegel.Pool[id]
		Real  table      `hegel:"sut"`
		Model tableModel `hegel:"model"`
	}
)

func (t *table) Insert(row string) id { t.rows = append(t.rows, row); return id(len(t.rows) + 100) }
func (t *table) Get(i id) string {
	if buggy {
		return t.rows[0]
	}
	return t.rows[i-101]
}
func (t *tableModel) Insert(row string) id { t.rows = append(t.rows, row); return id(len(t.rows)) }
func (t *tableModel) Get(i id) string      { return t.rows[i-1] }

func TestModel(t *testing.T) { hegel.Run(t, &modelled{}) }

func TestProperty(t *testing.T) {
	const poem = `two
lines`
	hegel.ForAll(t, func(xs []int) bool { return !buggy || len(xs) < 2 || len(poem) != 9 })
}

// A counter loses updates, with no data race.
type counter struct {
	mu sync.Mutex
	n  atomic.Int64
}

func (c *counter) Add() int64 {
	if !buggy {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	n := c.n.Load() + 1
	time.Sleep(200 * time.Microsecond)
	c.n.Store(n)
	return n
}

type modelFree struct {
	Real counter `hegel:"sut"`
}

func TestRounds(t *testing.T) { hegel.RunConcurrent(t, &modelFree{}, hegel.Budget(time.Hour)) }

type (
	key     string
	locking struct {
		Keys hegel.Pool[key]
		held atomic.Int32
	}
)

func (l *locking) Setup() { l.Keys.Add("a"); l.Keys.Add("b") }

func (l *locking) Rule_Hold(t *hegel.T) {
	k, n := l.Keys.Draw(t), hegel.Draw(t, gen.Range(0, 1))
	defer l.held.Add(-1)
	if l.held.Add(1) > 1 && k == "b" && n == 1 && buggy {
		t.Fatal("held twice")
	}
	time.Sleep(200 * time.Microsecond)
}

func TestDrawsInRounds(t *testing.T) { hegel.RunConcurrent(t, &locking{}, hegel.Budget(time.Hour)) }

var coin atomic.Int64

type flaky struct{}

func (flaky) Rule_Flip() {
	if buggy && coin.Add(1)%7 == 0 {
		panic("now and then")
	}
}

func TestFlaky(t *testing.T) {
	options := []hegel.Option{hegel.Steps(1), hegel.Cases(100)}
	hegel.Run(t, &flaky{}, options...)
}

type idle struct{}

func (idle) Rule_Idle() {}

func TestTable(t *testing.T) {
	for _, row := range []struct {
		name    string
		machine any
	}{{"sound", &idle{}}, {"not so", &rejecting{}}} {
		t.Run(row.name, func(t *testing.T) { hegel.Run(t, row.machine, hegel.Cases(100)) })
	}
}

func TestHelperElsewhere(t *testing.T) { conforms(t, &limited{limit: new(2)}) }

type limited struct{ limit *int }

func (l *limited) Rule_Use() {
	if *l.limit--; buggy && *l.limit == 0 {
		panic("used up")
	}
}

func FuzzSeeds(f *testing.F) { hegel.Fuzz(f, &rejecting{}) }

type drawing struct{}

func (drawing) Rule_Move(t *hegel.T, p far.Point) {
	if level := hegel.Draw(t, gen.Of[[]far.Level]()); buggy && p.Y > 3 && len(level) > 0 && level[0] > 3 {
		t.Fatal("moved")
	}
	hegel.Draw(t, gen.Of[bool]()) // only once the bug is fixed
}
