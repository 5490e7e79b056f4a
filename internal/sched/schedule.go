package sched

// FirstStarted numbers the first goroutine that the system under test starts; the
// rest follow in order of creation. The main goroutine is 0 and workers count from 1.
const FirstStarted = 1000

// A Schedule holds the decisions of each step. Step 0 is what precedes the first
// call of [Goroutine.Step]. Missing steps have no decisions.
type Schedule [][]Decision

// A Decision is one departure from the default schedule. To delete a worker's
// call, delete its decisions and lower Call in that worker's later ones.
type Decision struct {
	Kind Kind
	Position
	Value int
}

// A Position is a scheduling point within a step.
type Position struct {
	Goroutine int
	Call      int // how often the goroutine has called Goroutine.Call in this step
	Point     int // how many points it has passed since; 0 is Call itself
}

// A Kind says what a Decision decides.
type Kind int

const (
	// Preempt switches to goroutine Value at the position.
	Preempt Kind = iota
	// Pick runs goroutine Value when the one at the position next blocks, yields or ends.
	Pick
	// Advance moves the clock to the next timer at the position, though goroutines can run.
	Advance
	// Shuffle makes Value the seed of select and map orders until the goroutine's next point.
	Shuffle
	// Reseed makes Value the seed of the case's random numbers. It belongs to step 0
	// and has the zero Position.
	Reseed
	// Date and Rewind keep a [Clock]'s Start beside the decisions, which the scheduler takes from
	// [Config] instead. Rewind is for a clock that was Rewound.
	Date
	Rewind
)

// A question is a Decision without its Value.
type question struct {
	kind Kind
	at   Position
}

// replay is the strategy that follows a Schedule.
type replay struct {
	schedule Schedule
	answers  map[question]int
	seed     int
}

func (r *replay) beginStep(step int) {
	clear(r.answers)
	if step < len(r.schedule) {
		for _, d := range r.schedule[step] {
			r.follow(d)
		}
	}
}

func (r *replay) follow(d Decision) {
	if r.answers[question{d.Kind, d.Position}] = d.Value; d.Kind == Reseed {
		r.seed = d.Value
	}
}

func (r *replay) beginRound() {}

func (r *replay) preempt(t *task) *task { return r.target(Preempt, t) }
func (r *replay) pick(t *task) *task    { return r.target(Pick, t) }
func (r *replay) shuffle(t *task) int   { return r.answers[question{Shuffle, t.at}] }

func (r *replay) advance(t *task) bool {
	_, ok := r.answers[question{Advance, t.at}]
	return ok
}

func (r *replay) reseed() int { return r.seed }

func (r *replay) target(kind Kind, t *task) *task {
	if id, ok := r.answers[question{kind, t.at}]; ok {
		for _, other := range t.s.tasks {
			if other.at.Goroutine == id && other != t && other.eligible() {
				return other
			}
		}
	}
	return nil
}
