package shrink

import (
	"sync"

	"github.com/hegel/hegel/engine"
)

// Work is counted in choices proposed, so that long tapes get fewer attempts.
const (
	workPerAttempt = 1 << 10 // beside its choices
	baseWork       = 1 << 27
	workPerChoice  = 1 << 10 // of the original tape

	// A sweep gives up after this much work in vain, and at least this many proposals.
	patientWork      = 1 << 20
	patientProposals = 12

	maxTried = 1 << 18
)

type shrinker struct {
	Options
	test Test

	original *tree
	best     *tree
	current  *tree // what passes edit: the best, except while exploring

	seed     uint64          // for exploring
	tried    map[uint64]bool // fingerprints
	workLeft int64
	stopped  bool
}

func newShrinker(failing engine.Tape, test Test, opts Options) *shrinker {
	t := newTree(failing)
	return &shrinker{
		Options: opts, test: test, original: t, best: t, current: t,
		seed: fingerprint(failing), tried: map[uint64]bool{},
		workLeft: baseWork + workPerChoice*int64(len(failing)),
	}
}

func (s *shrinker) done() bool { return s.stopped || s.workLeft <= 0 }

func (t *tree) patience() int { return max(patientProposals, patientWork/(len(t.tape)+workPerAttempt)) }

// A proposer takes one candidate, given as patches to the tree that a move was shown.
type proposer func(...patch)

// A move proposes edits of t at its kth place, the most promising first.
type move func(t *tree, k int, propose proposer)

// A judge says whether a failing tape may replace the current one.
type judge func(candidate, current engine.Tape) bool

// try reports whether one edit of t gave a new current tree.
func (s *shrinker) try(t *tree, patches ...patch) bool {
	_, ok := s.first(t, 0, 1, func(_ *tree, _ int, propose proposer) { propose(patches...) }, simpler)
	return ok
}

// first makes a move at places [from, to) of t until a proposal is accepted, and says where.
func (s *shrinker) first(t *tree, from, to int, m move, accept judge) (place int, ok bool) {
	if len(s.tried) > maxTried {
		clear(s.tried)
	}
	var (
		batch    []attempt
		patience = t.patience()
		k        int
	)
	open := func() bool { return !ok && patience > 0 && !s.done() }
	propose := func(patches ...patch) {
		if !open() || len(patches) == 0 {
			return
		}
		patience--
		s.workLeft -= int64(len(t.tape) + workPerAttempt)
		tape := t.apply(patches)
		if !accept(tape, s.current.tape) {
			return
		}
		if id := fingerprint(tape); !s.tried[id] {
			s.tried[id] = true
			batch = append(batch, attempt{tape: tape, id: id, place: k, workLeft: s.workLeft})
		}
		if len(batch) >= max(1, s.Parallel) {
			place, ok = s.runBatch(batch, accept)
			batch = batch[:0]
		}
	}
	for k = from; k < to && open(); k++ {
		m(t, k, propose)
	}
	if len(batch) > 0 {
		return s.runBatch(batch, accept)
	}
	return place, ok
}

type attempt struct {
	tape, result engine.Tape
	id           uint64
	place        int
	workLeft     int64
}

// runBatch tests attempts side by side and adopts the first that is accepted.
// Those after it are forgotten, as if they had been tested one by one.
func (s *shrinker) runBatch(batch []attempt, accept judge) (place int, ok bool) {
	if s.stopped = s.stopped || s.Stop != nil && s.Stop(); s.stopped {
		return 0, false
	}
	var wg sync.WaitGroup
	for i := 1; i < len(batch); i++ {
		wg.Go(func() { batch[i].result = s.test(batch[i].tape) })
	}
	batch[0].result = s.test(batch[0].tape)
	wg.Wait()

	for i, a := range batch {
		if a.result == nil || !accept(a.result, s.current.tape) {
			continue
		}
		for _, later := range batch[i+1:] {
			delete(s.tried, later.id)
		}
		s.current, s.workLeft = newTree(a.result), a.workLeft
		if simpler(a.result, s.best.tape) {
			s.best = s.current
		}
		return a.place, true
	}
	return 0, false
}

// fingerprint hashes what a replay reads. Serial numbers count only through the picks that name
// them, so that cutting any one of many equal calls is one candidate.
func fingerprint(tape engine.Tape) uint64 {
	var ordinals map[uint32]uint32
	h := uint64(len(tape))
	for _, c := range tape {
		if c.Kind == engine.Pick && c.Producer() != 0 {
			if ordinals == nil {
				ordinals = callOrdinals(tape)
			}
			c.Value = engine.PoolID(ordinals[c.Producer()]+1, int(uint32(c.Value)))
		}
		shape := mix(0, uint64(c.Depth)<<16|uint64(c.Kind)<<8|uint64(c.Worker))
		h = mix(h, shape+uint64(c.Value))
	}
	return h
}

// callOrdinals numbers calls from 1, by serial number.
func callOrdinals(tape engine.Tape) map[uint32]uint32 {
	ordinals := map[uint32]uint32{}
	for _, c := range tape {
		if c.Kind == engine.Call {
			ordinals[c.Label] = uint32(len(ordinals) + 1)
		}
	}
	return ordinals
}

func mix(h, v uint64) uint64 {
	h = (h ^ v) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32 + 1
}
