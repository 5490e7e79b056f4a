package pool

import (
	"reflect"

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
	spare   []Handle // allocated together
	names   int32
	counts  map[uint32]int // values pooled, by the serial number of each call of this step
	added   []Addition
	room    int // what a pool is likely to need

	inRound bool
	late    backlog
	taken   [][]claim // in this round, by worker
}

// A Handle is a value of a type whose results join its pool by themselves.
type Handle struct {
	Name   int32
	Serial uint32 // of the call that first pooled it
	pooled int
}

// An Addition is a value that a call, or Setup, gave to Add.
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
	h.room = min(int(h.names), large)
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
	*p = Pool{home: h, handles: handles, label: uint32(i + 1), entries: make([]Entry, 0, h.room)}
	for _, e := range held {
		h.addByHand(p, e.Value, 0)
	}
}

// Pool returns pool number i.
func (h *Home) Pool(i int) *Pool { return h.pools[i] }

// Handle returns what is known of a value of a handle type, or nil.
func (h *Home) Handle(v any) *Handle { return h.handles[Key(v)] }

// Additions returns what has been given to Add in this case, in order.
func (h *Home) Additions() []Addition { return h.added }

// Offer pools a call's result, unless it is zero or in the pool already.
func (h *Home) Offer(i int, result reflect.Value, serial uint32) {
	if result.IsZero() || result.Kind() == reflect.Interface && result.Elem().IsZero() && result.Elem().Kind() == reflect.Pointer {
		return
	}
	v := result.Interface()
	if known := h.handle(v, serial); known.pooled == 0 {
		h.add(h.pools[i], v, serial, known)
	}
}

// handle returns what is known of v, which is named if it is new.
func (h *Home) handle(v any, serial uint32) *Handle {
	key := Key(v)
	known := h.handles[key]
	if known == nil {
		if len(h.spare) == 0 {
			h.spare = make([]Handle, 32)
		}
		known, h.spare = &h.spare[0], h.spare[1:]
		known.Name, known.Serial = h.nextName(), serial
		h.handles[key] = known
	}
	return known
}

func (h *Home) nextName() int32 {
	h.names++
	return h.names
}

func (h *Home) add(p *Pool, v any, serial uint32, known *Handle) {
	nth := h.counts[serial]
	h.counts[serial] = nth + 1
	known.pooled++
	p.insert(Entry{Value: v, Name: known.Name, id: engine.PoolID(serial, nth)})
}

func (h *Home) addByHand(p *Pool, v any, serial uint32) {
	known := new(Handle)
	if p.handles {
		known = h.handle(v, serial)
	} else {
		known.Name = h.nextName()
	}
	h.add(p, v, serial, known)
	note := journal.Of(journal.Added, v)
	note.Name = known.Name
	h.journal.Add(serial, note)
	h.added = append(h.added, Addition{serial, v})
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
