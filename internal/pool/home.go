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

	handled []bool // by pool: whether its values are handles

	tentative bool // what is taken now goes back if the call is not made
	undo      []removal

	inRound bool
	late    backlog
	taken   [][]claim // in this round, by worker
}

// A Handle is a value of a type whose results join its pool by themselves.
type Handle struct {
	Name   int32
	Serial uint32 // of the call that first pooled it
}

// An Addition is a value that a call, or Setup, gave to Add.
type Addition struct {
	Serial uint32
	Value  any
}

type removal struct {
	pool  *Pool
	at    int
	entry Entry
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
		h.pools, h.handled = append(h.pools, p), append(h.handled[:i], handles)
	} else if h.pools[i] = p; p.home == h {
		return
	}
	h.settleIn(i, 0)
}

// settleIn binds pool i, whose values count as pooled by the call with the given serial number.
func (h *Home) settleIn(i int, serial uint32) {
	p := h.pools[i]
	held := p.entries // perhaps a prototype's, so not to be written
	*p = Pool{home: h, handles: h.handled[i], label: uint32(i + 1), entries: make([]Entry, 0, h.room)}
	for _, e := range held {
		h.addByHand(p, e.Value, serial)
	}
}

// Pool returns pool number i, which a rule may have emptied by assigning it a new one.
func (h *Home) Pool(i int) *Pool {
	if h.pools[i].home != h && !h.inRound {
		h.settleIn(i, h.runner.Main().Serial())
	}
	return h.pools[i]
}

// Tentatively runs plan, and puts back what it takes from pools unless it returns true.
func (h *Home) Tentatively(plan func() bool) (kept bool) {
	h.tentative, h.undo = true, h.undo[:0]
	defer func() {
		h.tentative = false
		for i := len(h.undo) - 1; i >= 0 && !kept; i-- {
			h.undo[i].pool.restore(h.undo[i].at, h.undo[i].entry)
		}
	}()
	return plan()
}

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
	if p, known := h.Pool(i), h.handle(v, serial); !p.holds(known) {
		h.add(p, v, serial, known)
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
	p.insert(Entry{Value: v, Name: known.Name, id: engine.PoolID(serial, nth), handle: known})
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
