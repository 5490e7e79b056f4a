package instance

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/report"
)

// A Finding is a failed case, described so that it outlives the case.
type Finding struct {
	*engine.Failure
	// Identity is the same for failures that count as one: it says how and where, never with what message.
	Identity string
	// Kind also tells apart the rules that disagree with a specification. Shrinking may change it.
	Kind   string
	Tape   engine.Tape
	Trace  report.Trace
	Steps  []Step
	Values Values
	// Schedule is nil unless the scheduler ran the case.
	Schedule *engine.Schedule

	positions map[uint32]int // in the trace, by serial number
}

// A Step is one call of a rule in a failing trace.
type Step struct {
	Rule          string // the bare name
	Args, Results []any
	Round, Worker int  // both from 0; a sequential run has one call in each round
	Rejected      bool // it began, and was then rejected; it is in the trace because it changed something
}

// Finding describes the failure of the case that has just ended.
func (in *Instance) Finding(result *engine.Result) *Finding {
	f := in.finding
	if f == nil || f.Failure != result.Failure {
		f = in.outline(result.Failure)
		in.detail(f)
	}
	f.Tape = slices.Clone(result.Tape)
	if result.Account != nil {
		f.Schedule, f.Trace.Story, f.Trace.Remarks = result.Schedule, narrator{f}.story(result.Story), narrator{f}.remarks()
	}
	return f
}

// Identity returns that of the Finding of the case that has just ended.
func (in *Instance) Identity(result *engine.Result) string {
	if f := in.finding; f != nil && f.Failure == result.Failure {
		return f.Identity
	}
	return in.outline(result.Failure).Identity
}

// describe looks at a failure as soon as it can, before Teardown has changed anything.
func (in *Instance) describe() {
	if failure := in.Runner.Failure(); failure.IsVerdict() && in.finding == nil && !in.understudy {
		in.finding = in.outline(failure) // in case the details panic or hang
		f := *in.finding
		in.detail(&f)
		in.finding = &f
	}
}

func name(n int32) string { return "v" + strconv.Itoa(int(n)) }

// printer names handles, noting them in named, and shows the items of iterators that were judged.
// It is used only between calls, when the pools are still.
func (in *Instance) printer(named *Values) (p report.Printer) {
	p.Name = func(v reflect.Value) (string, bool) {
		if in.judged && v.Kind() == reflect.Func && !v.IsNil() {
			if items := compare.Items(v); items.Kind() == reflect.Slice {
				return p.Value(items), true
			}
		}
		if in.PoolOf(v.Type()) < 0 || !v.CanInterface() {
			return "", false
		}
		h := in.Home.Handle(v.Interface())
		if h == nil {
			return "", false
		}
		named.addHandle(v, name(h.Name))
		return name(h.Name), true
	}
	return p
}

// detail adds the calls and values to an outline.
func (in *Instance) detail(f *Finding) {
	p := in.printer(&f.Values)
	f.Trace.Machine, f.Trace.SetupNotes = in.describeSettings(p)
	position := in.describeCalls(f, p)
	f.Values.Calls = make([]Extras, len(f.Steps))
	in.describeNotes(f, p, position)
	f.Values.complete(in, f)
	if in.oracle != nil && in.ready {
		in.oracle.Explain(f.Failure, p, &f.Trace, position)
	}
	describeStuck(f, position)
	f.positions = position
}

func (in *Instance) describeSettings(p report.Printer) (machine string, notes []string) {
	var fields, args []string
	for i, s := range in.settings {
		if s.method == nil {
			fields = append(fields, s.name+": "+p.Value(s.value))
			continue
		}
		args = append(args, p.Value(s.value))
		if i+1 == len(in.settings) || in.settings[i+1].method != s.method {
			notes = append(notes, s.method.Name+"("+strings.Join(args, ", ")+")")
			args = nil
		}
	}
	if in.Stateless {
		return "", nil
	}
	return in.Name + "{" + strings.Join(fields, ", ") + "}", notes
}

// describeCalls lists the calls that began, in the order that they did, and returns their positions
// by serial number.
func (in *Instance) describeCalls(f *Finding, p report.Printer) map[uint32]int {
	calls := slices.DeleteFunc(slices.Clone(in.Runner.Calls()), func(c engine.Invocation) bool {
		return c.Status < engine.Running
	})
	position := make(map[uint32]int, len(calls))
	f.Trace.Calls, f.Steps = slices.Grow(f.Trace.Calls, len(calls)), slices.Grow(f.Steps, len(calls))
	for round := 0; len(calls) > 0; round++ {
		n := 1
		for n < len(calls) && calls[0].Concurrent && calls[n].Concurrent && calls[n].Round == calls[0].Round {
			n++
		}
		together := calls[0].Worker != calls[n-1].Worker
		slices.SortStableFunc(calls[:n], func(a, b engine.Invocation) int { return int(min(max(a.Start-b.Start, -1), 1)) })
		for i := range n {
			line, step := in.describeCall(f, p, &calls[i])
			line.Round, step.Round, line.Concurrent = round, round, together
			position[calls[i].Serial] = len(f.Steps)
			f.Trace.Calls, f.Steps = append(f.Trace.Calls, line), append(f.Steps, step)
		}
		calls = calls[n:]
	}
	return position
}

func (in *Instance) describeCall(f *Finding, p report.Printer, c *engine.Invocation) (report.Call, Step) {
	plan := &in.Plans[c.Rule]
	line := report.Call{Rule: plan.Name, Worker: int(c.Worker), Start: c.Start, End: c.End, Faulty: c.Serial == f.Serial}
	step := Step{Rule: plan.Name, Worker: int(c.Worker), Rejected: c.Status == engine.Rejected}
	before, after := c.Frame, c.Frame
	if in.snapshots {
		before, after = plan.Before(c), plan.After(c)
	}
	line.Args, step.Args = in.describeValues(p, plan.Params, before)
	switch {
	case c.Status == engine.Running && f.Cause == engine.MapRace, c.Status == engine.Running && f.Started:
		line.Status = "stopped"
	case c.Status == engine.Running:
		line.Status = "stuck"
	case c.Status == engine.Rejected:
		line.Status = "rejected"
	case c.Status == engine.Unwound && f.Cause == engine.Panic && f.Serial == c.Serial:
		line.Status = "panicked"
	case c.Status == engine.Unwound:
		line.Status = "failed"
	default:
		line.Results, step.Results = in.describeValues(p, plan.Results, after)
		line.Binds = in.binds(plan, c)
		if plan.ErrorFails && plan.Err(after) == nil { // a nil that must be nil says nothing
			n := len(line.Results) - 1
			line.Results, line.Binds = line.Results[:n], line.Binds[:n]
		}
	}
	return line, step
}

func (in *Instance) describeValues(p report.Printer, slots []call.Slot, frame raw.Addr) (texts []string, values []any) {
	texts, values = slices.Grow(texts, len(slots)), slices.Grow(values, len(slots))
	for _, slot := range slots {
		v := slot.Value(frame)
		values = append(values, v.Interface())
		texts = append(texts, p.Value(v))
	}
	return texts, values
}

// binds names the results that c was the first to pool.
func (in *Instance) binds(plan *Plan, c *engine.Invocation) []string {
	binds := make([]string, len(plan.Results))
	for i, slot := range plan.Results {
		if in.PoolOf(slot.Type) >= 0 {
			if h := in.Home.Handle(slot.Value(c.Frame).Interface()); h != nil && h.Serial == c.Serial {
				binds[i] = name(h.Name)
			}
		}
	}
	return binds
}

// describeNotes puts each note under its call. One from an invariant goes under the call before,
// and only the last call's invariants are worth reading.
func (in *Instance) describeNotes(f *Finding, p report.Printer, position map[uint32]int) {
	var trailing []string
	for w := range in.hands {
		for _, n := range in.hands[w].desk.Journal.Notes() {
			text := noteText(p, &n)
			i, ofCall := position[n.Serial]
			switch {
			case ofCall:
				f.Values.Calls[i].note(&n)
				if w == 0 {
					trailing = nil
				}
				if line := &f.Trace.Calls[i]; text != "" && !isRedundant(line, &n) {
					line.Notes = append(line.Notes, text)
				}
			case text == "":
			case n.Serial == 0 && n.Stage == journal.Setup:
				f.Values.Setup.note(&n)
				f.Trace.SetupNotes = append(f.Trace.SetupNotes, text)
			case n.Serial == 0 || n.Serial == f.Serial:
				if n.Serial == 0 && n.Kind == journal.Drew {
					f.Values.Setup.note(&n)
				}
				trailing = append(trailing, text)
			}
		}
	}
	if len(trailing) > 0 {
		f.Trace.Sections = append(f.Trace.Sections, report.Section{Title: "log", Lines: trailing[max(0, len(trailing)-20):]})
	}
}

// isRedundant reports whether a note tells what the call's own line shows.
func isRedundant(line *report.Call, n *journal.Note) bool {
	return n.Stage == journal.Generating && n.Kind >= journal.Drew || n.Kind == journal.Added && slices.Contains(line.Binds, name(n.Name))
}

func noteText(p report.Printer, n *journal.Note) string {
	pooled := func() string {
		if text := (report.Printer{}).Value(n.Value()); n.Name == 0 {
			return text
		} else if p.Value(n.Value()) != name(n.Name) {
			return fmt.Sprintf("%s (%s)", name(n.Name), text)
		}
		return name(n.Name)
	}
	switch n.Kind {
	case journal.Errored:
		return "error: " + n.Text
	case journal.Drew:
		return "drew " + p.Value(n.Value())
	case journal.Picked:
		return "drew " + pooled()
	case journal.Took:
		return "took " + pooled()
	case journal.Added:
		return "pooled " + pooled()
	}
	return n.Text
}
