package machines

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel"
)

// races checks that two calls of a machine with a true data race fail.
func races(t *testing.T, machine any) (report string) {
	t.Helper()
	if testing.Short() {
		t.Skip("short runs are for the race detector, which would object")
	}
	return failsSurely(t, machine, 2)
}

// A tally's statement adds one to a field, in a way that is not atomic.
type tally struct {
	add   func(*tally)
	n     [2]int
	on    bool
	next  *tally
	calls atomic.Int64
}

func zero() int                       { return 0 }
func (m *tally) self() *tally         { return m }
func (m *tally) more() (int, error)   { return m.n[0] + 1, nil }
func (m *tally) Rule_Add()            { m.add(m); m.calls.Add(1) }
func (m *tally) Invariant_Adds() bool { return m.n[0] == int(m.calls.Load()) }

func TestUpdatesAreParted(t *testing.T) {
	for name, add := range map[string]func(*tally){
		"call in the index":    func(m *tally) { m.n[zero()]++ },
		"accessor":             func(m *tally) { m.self().n[0] += 1 },
		"calls on both sides":  func(m *tally) { m.n[zero()] += 1 << zero() },
		"tuple":                func(m *tally) { m.n[0], m.n[1] = m.n[0]+1, m.n[1]+1 },
		"tuple with nil":       func(m *tally) { m.n[0], m.next = m.n[0]+1, nil },
		"tuple with a call":    func(m *tally) { m.n[0], m.n[1] = m.n[0]+1, zero() },
		"call of many results": func(m *tally) { m.n[0], _ = m.more() },
		"header": func(m *tally) {
			if m.self().n[0]++; m.on {
				return
			}
		},
	} {
		t.Run(name, func(t *testing.T) { races(t, func() *tally { return &tally{add: add} }) })
	}
}

type toggle struct {
	on    bool
	flips atomic.Int64
}

func (m *toggle) Rule_Flip()             { m.on = m.on == false; m.flips.Add(1) }
func (m *toggle) Invariant_Parity() bool { return m.on == (m.flips.Load()%2 == 1) }

func TestUntypedValuesAreParted(t *testing.T) { races(t, &toggle{}) }

type swap struct{ a [2]int }

func (m *swap) Rule_Swap()             { m.a[0], m.a[1] = m.a[1], m.a[0] }
func (m *swap) Invariant_Differ() bool { return m.a[0] != m.a[1] }

func TestSwapIsParted(t *testing.T) { races(t, &swap{[2]int{1, 2}}) }

// A table's Put takes the lock, and its other rule may not.
type table struct {
	use func(*table)
	mu  sync.Mutex
	m   map[string]int
}

func tableFor(use func(*table)) func() *table {
	return func() *table { return &table{use: use, m: map[string]int{"k": 1}} }
}

func (m *table) Rule_Put()      { m.mu.Lock(); m.m["k"] = 1; m.mu.Unlock() }
func (m *table) Rule_Use()      { m.use(m) }
func (m *table) self() *table   { return m }
func (m *table) key() string    { return "k" }
func (m *table) lock() string   { m.mu.Lock(); return "k" }
func (m *table) String() string { return m.lock() }

func put[M ~map[K]int, K comparable](m M, k K) { m[k] = 1 }

func TestMapRaces(t *testing.T) {
	other := map[string]int{"k": 1}
	for name, use := range map[string]func(*table){
		"pure key":       func(m *table) { m.m[strings.ToLower("K")] = 1 },
		"store":          func(m *table) { m.m[m.key()] = 1 },
		"load":           func(m *table) { _ = m.m[m.key()] },
		"delete":         func(m *table) { delete(m.m, m.key()) },
		"accessor":       func(m *table) { m.self().m[m.key()]++ },
		"untyped value":  func(m *table) { m.m["k"] = 1 << zero() },
		"type parameter": func(m *table) { put(m.m, "k") },
		"Keys":           func(m *table) { _ = slices.Collect(maps.Keys(m.m)) },
		"Values":         func(m *table) { _ = slices.Collect(maps.Values(m.m)) },
		"All":            func(m *table) { _ = maps.Collect(maps.All(m.m)) },
		"Clone":          func(m *table) { _ = maps.Clone(m.m) },
		"Copy from":      func(m *table) { maps.Copy(map[string]int{}, m.m) },
		"Copy to":        func(m *table) { maps.Copy(m.m, other) },
		"Insert":         func(m *table) { maps.Insert(m.m, maps.All(other)) },
		"DeleteFunc":     func(m *table) { maps.DeleteFunc(m.m, func(string, int) bool { return true }) },
		"Equal":          func(m *table) { _ = maps.Equal(other, m.m) },
		"EqualFunc":      func(m *table) { _ = maps.EqualFunc(m.m, other, func(a, b int) bool { return a == b }) },
	} {
		t.Run(name, func(t *testing.T) {
			if report := races(t, tableFor(use)); !strings.Contains(report, "use one map at once") {
				t.Error(report)
			}
		})
	}
}

func TestMapsNamedBeforeTheLockIsTaken(t *testing.T) {
	for name, use := range map[string]func(*table){
		"store":    func(m *table) { m.m[m.lock()] = 1 },
		"load":     func(m *table) { _ = m.m[m.lock()] },
		"delete":   func(m *table) { delete(m.m, m.lock()) },
		"value":    func(m *table) { m.m[m.key()] = len(m.lock()) },
		"tuple":    func(m *table) { m.m[m.key()], _ = 1, m.lock() },
		"accessor": func(m *table) { m.self().m[m.lock()]++ },
		"method":   func(m *table) { m.m[fmt.Sprint(m)] = 1 },
		"Keys":     func(m *table) { keys := maps.Keys(m.m); m.lock(); _ = slices.Collect(keys) },
		"Copy":     func(m *table) { maps.Copy(m.m, map[string]int{}); m.lock() },
		"Insert":   func(m *table) { maps.Insert(m.m, func(yield func(string, int) bool) { yield(m.lock(), 1) }) },
	} {
		t.Run(name, func(t *testing.T) {
			passesScheduled(t, tableFor(func(m *table) { use(m); m.mu.Unlock() }))
		})
	}
}

type trier struct{ mu sync.Mutex }

func (m *trier) Rule_Try(deferred bool) error {
	switch {
	case !m.mu.TryLock():
		return errors.New("busy")
	case deferred:
		defer m.mu.Unlock()
	default:
		m.mu.Unlock()
	}
	return nil
}

func TestTryLockCanFail(t *testing.T) { failsSurely(t, &trier{}, 2) }

// A lender returns a buffer that it has already given back.
type lender struct{ pool sync.Pool }

func (m *lender) spell(b byte) []byte {
	buffer, ok := m.pool.Get().(*[1]byte)
	if !ok {
		buffer = new([1]byte)
	}
	defer m.pool.Put(buffer)
	buffer[0] = b
	return buffer[:]
}

func (m *lender) Rule_Spell(t *hegel.T, b byte) {
	if got := string(m.spell(b)); got[0] != b {
		t.Fatal("overwritten")
	}
}

func TestConversionsRead(t *testing.T) { races(t, &lender{}) }

// Each call changes what its statement reads. The wanted values are plain go test's.
func TestPointsKeepTheOrderOfEvaluation(t *testing.T) {
	s := &struct {
		a, b int
		list []int
		m    map[int]int
	}{list: []int{1}, m: map[int]int{}}
	calls := ""
	change := func(name string) int {
		calls += name
		s.a, s.list, s.m = s.a+10, slices.Clone(s.list), maps.Clone(s.m)
		return 0
	}
	s.list[change("a")]++
	s.list[change("b")] += change("c") + 1
	s.b, s.list[change("d")] = s.a, change("e")+s.list[0]
	s.m[change("f")]++
	s.m[change("g")] += change("h") + 1
	if got := fmt.Sprint(calls, *s); got != "abcdefgh{80 50 [3] map[0:2]}" {
		t.Error(got)
	}
}
