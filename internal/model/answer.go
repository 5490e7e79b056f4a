package model

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/linear"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/report"
)

// A judge compares what the system did with what a specification does.
type judge struct {
	in     *instance.Instance
	ledger ledger
	// verdict is kept for the report.
	verdict *verdict
}

func (j *judge) newPairing() pairing { return pairing{Registry: j.in.Registry, ledger: &j.ledger} }

// pass fills the parameters of m in frame with its own copy of the arguments of c.
func (j *judge) pass(c *engine.Invocation, p *pairing, params []call.Slot, frame raw.Addr) (paired bool) {
	plan := &j.in.Plans[c.Rule]
	paired = true
	for i, param := range params {
		from := plan.Params[i]
		if from.Word && from.Type == param.Type && !p.Is(from.Type) {
			param.CopyWord(frame, from.In(plan.Before(c)))
			continue
		}
		arg := from.Value(plan.Before(c))
		if j.in.Mutable(from.Type) {
			arg = j.in.Snapshots.Clone(arg)
		}
		paired = p.translate(param.Value(frame), arg) && paired
	}
	return paired
}

// An answer is a call of a specification's method, which has just returned into frame.
type answer struct {
	method *registry.Method
	frame  raw.Addr
}

// A difference is the first thing in which the system departed from an answer.
type difference struct {
	argument  int // from 1; 0 for a result
	got, want reflect.Value
}

// differ compares the results of c with an answer, and then the arguments that both may have changed.
func (j *judge) differ(c *engine.Invocation, a answer, p *pairing) (d difference, differs bool) {
	plan := &j.in.Plans[c.Rule]
	after := plan.After(c)
	var handles compare.Handles
	if len(p.Pools) > 0 {
		handles = p
	}
	equal := func(got, want call.Slot) bool {
		if got.Word && got.Type == want.Type && got.SameWord(after, want.In(a.frame)) && !p.Is(got.Type) {
			return true
		}
		w := j.in.Runner.Main()
		d.got, d.want = j.in.Collect(w, got.Value(after), plan.Method), j.in.Collect(w, want.Value(a.frame), a.method)
		return compare.Equal(d.got, d.want, handles)
	}
	for i, want := range a.method.Results {
		if !equal(plan.Results[i], want) {
			return d, true
		}
	}
	for i, want := range a.method.Params {
		if got := plan.Params[i]; plan.Changeable(i) && !equal(got, want) {
			d.argument = i + 1
			return d, true
		}
	}
	return d, false
}

// A verdict says why no order explains some calls.
type verdict struct {
	order    []uint32 // serial numbers: the longest order that is legal
	refusals []refusal
	ordered  bool // there was more than one order to try
	state    reflect.Value
}

// A refusal is why a call cannot come next.
type refusal struct {
	serial  uint32
	reason  string // if the specification gave no answer
	results []reflect.Value
	difference
}

// refuse records how c departs from an answer.
func (j *judge) refuse(c *engine.Invocation, a answer, d difference) refusal {
	r := refusal{serial: c.Serial, difference: d}
	for _, slot := range a.method.Results {
		r.results = append(r.results, j.in.Snapshots.Snapshot(slot.Value(a.frame)))
	}
	r.want = j.in.Snapshots.Snapshot(d.want)
	return r
}

// explain writes the verdict into a trace. The specification is called label there.
func (j *judge) explain(label string, p report.Printer, trace *report.Trace, position map[uint32]int) {
	v := j.verdict
	for _, r := range v.refusals {
		line := &trace.Calls[position[r.serial]]
		line.Notes = append(line.Notes, j.refusalLines(label, r, p)...)
	}
	if !v.ordered {
		return
	}
	cite := func(serials []uint32) string {
		cited := make([]string, len(serials))
		for i, serial := range serials {
			cited[i] = fmt.Sprintf("%d %s", position[serial]+1, trace.Calls[position[serial]].Rule)
		}
		return strings.Join(cited, ", ")
	}
	order := "none"
	if len(v.order) > 0 {
		order = cite(v.order)
	}
	var next []uint32
	for _, r := range v.refusals {
		next = append(next, r.serial)
	}
	trace.Sections = append(trace.Sections,
		report.Section{Title: "longest legal order", Lines: []string{order}},
		report.Section{Title: "cannot come next", Lines: []string{cite(next)}})
}

func (j *judge) refusalLines(label string, r refusal, p report.Printer) []string {
	if r.reason != "" {
		return []string{label + ":  " + r.reason}
	}
	texts := make([]string, len(r.results))
	for i, v := range r.results {
		texts[i] = j.in.Print(p, v)
	}
	line := label + ":  " + strings.Join(texts, ", ")
	if r.argument > 0 {
		line = fmt.Sprintf("argument %d is left as %s; %s: %s", r.argument, p.Value(r.got), label, p.Value(r.want))
	}
	return append([]string{line}, p.Diff(r.got, r.want)...)
}

// opsOf returns the completed calls, and their intervals. A rejected call is taken to have had no effect.
func opsOf(calls []engine.Invocation, done []*engine.Invocation, ops []linear.Op) ([]*engine.Invocation, []linear.Op) {
	for i := range calls {
		if c := &calls[i]; c.Status == engine.Completed {
			done, ops = append(done, c), append(ops, linear.Op{Worker: int(c.Worker), Start: c.Start, End: c.End})
		}
	}
	return done, ops
}
