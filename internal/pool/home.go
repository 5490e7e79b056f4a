package pool

import (
	"reflect"
	"slices"
	"sync"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/journal"
)

// A Home joins the pools of one machine to the case that is running, and names their values.
type Home struct {
	runner  *engine.Runner
	journal *journal.Journal
	pools   []*Pool
	handles map[any]*Handle
	names   int32
	counts  map[uint32]int // values pooled, by the serial number of each call of this step
	added   []Addition

	inRound  bool
	lateLock sync.Mutex
	taken    [][]claim // in this round, by worker
}

// A Handle is a value of a type whose results join its pool by themselves.
type Handle struct {
	Name   int32
	Serial uint32 // of the call that first pooled it
	pooled int
}

// An Addition is a value that a call outside any round, or Setup, gave to Add.
type Addition struct {
	Serial uint32
	Value  any
}

type claim struct {
	pool *Pool
	id   int64
}

// NewHome returns a Home for the cases of runner, which has so many workers in all.
func NewHome(runner *engine.Runner, workers int, j *journal.Journal) *Home {
	return &Home{
		runner: runner, journal: j, taken: make([][]claim, workers),
		handles: map[any]*Handle{}, counts: map[uint32]int{},
	}
}

// Reset begins a case.
func (h *Home) Reset() {
	clear(h.handles)
	clear(h.counts)
	clear(h.added)
	h.pools, h.added, h.names, h.inRound = h.pools[:0], h.added[:0], 0, false
}

// Adopt makes p the machine's pool number i. What p holds already counts as pooled by Setup.
func (h *Home) Adopt(i int, p *Pool, handles bool) {
	if i == len(h.pools) {
		h.pools = append(h.pools, p)
	} else if h.pools[i] = p; p.home == h {
		return
	}
	held := p.entries // perhaps a prototype's, so not to be written
	*p = Pool{home: h, handles: handles, label: uint32(i + 1)}
	for _, e := range held {
		h.add(p, e.Value, 0, true)
	}
}

// Pool returns pool number i.
func (h *Home) Pool(i int) *Pool { return h.pools[i] }

// Handle returns what is known of a value of a handle type, or nil.
func (h *Home) Handle(v any) *Handle { return h.handles[Key(v)] }

// Additions returns what has been given to Add in this case, outside rounds, in order.
func (h *Home) Additions() []Addition { return h.added }

// Offer pools a call's result, unless it is zero or in the pool already.
func (h *Home) Offer(i int, result reflect.Value, serial uint32) {
	if result.IsZero() || result.Kind() == reflect.Interface && result.Elem().IsZero() && result.Elem().Kind() == reflect.Pointer {
		return
	}
	v := result.Interface()
	if known := h.Handle(v); known == nil || known.pooled == 0 {
		h.add(h.pools[i], v, serial, false)
	}
}

func (h *Home) add(p *Pool, v any, serial uint32, byHand bool) {
	e := Entry{Value: v, id: engine.PoolID(serial, h.counts[serial])}
	h.counts[serial]++
	if p.handles {
		known := h.Handle(v)
		if known == nil {
			h.names++
			known = &Handle{Name: h.names, Serial: serial}
			h.handles[Key(v)] = known
		}
		known.pooled++
		e.Name = known.Name
	} else {
		h.names++
		e.Name = h.names
	}
	p.insert(e)
	if byHand {
		note := journal.Of(journal.Added, v)
		note.Name = e.Name
		h.journal.Add(serial, note)
		if !h.inRound {
			h.added = append(h.added, Addition{serial, v})
		}
	}
}

// BeginRound freezes the pools.
func (h *Home) BeginRound() { h.inRound = true }

// Join settles what the calls of a round took and added.
func (h *Home) Join(round []engine.Invocation) {
	for w, claims := range h.taken {
		for _, c := range claims {
			c.pool.remove(c.pool.Find(c.id))
		}
		h.taken[w] = claims[:0]
	}
	for _, p := range h.pools {
		for _, e := range slices.Backward(p.takeLate(&h.lateLock)) {
			// Add is not told who calls it. Any call that was running then will do for a name.
			i := slices.IndexFunc(round, func(c engine.Invocation) bool { return c.Start <= e.at && e.at <= c.End })
			h.add(p, e.value, round[max(i, 0)].Serial, true)
		}
	}
	h.inRound = false
}

//go:norace
func (p *Pool) takeLate(mu *sync.Mutex) (all []lateEntry) {
	mu.Lock()
	defer mu.Unlock()
	for e := p.late; e != nil; e = e.next {
		all = append(all, *e)
	}
	p.late = nil
	return all
}

var contents = deep.New(deep.Shared{})

// Key returns v if it can be a map key, and otherwise a stand-in made from its contents.
func Key(v any) any {
	value := reflect.ValueOf(v)
	if k := value.Kind(); k <= reflect.Complex128 || k == reflect.Pointer || k == reflect.String || value.Comparable() {
		return v
	}
	type standIn struct {
		reflect.Type
		contents string
		address  uintptr
	}
	if k := value.Kind(); k == reflect.Map || k == reflect.Func {
		return standIn{Type: value.Type(), address: value.Pointer()}
	}
	text, _ := contents.Fingerprint(nil, value)
	return standIn{Type: value.Type(), contents: string(text)}
}
