package model

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/report"
)

// A verdict says why no order explains some calls.
type verdict struct {
	order    []uint32 // serial numbers: the longest order that is legal
	refusals []refusal
	ordered  bool // there was more than one order to try
	state    reflect.Value
	others   int // states in which the model might have been, and that fail too
}

// A refusal is why a call cannot come next.
type refusal struct {
	serial  uint32
	reason  string // if the specification gave no answer
	results []reflect.Value
	difference
}

// refuse records how c departs from an answer.
func (j *judge) refuse(c *engine.Invocation, a answer, d *difference) refusal {
	r := refusal{serial: c.Serial, difference: *d}
	for _, slot := range a.method.Results {
		r.results = append(r.results, j.keep(slot.Value(a.frame), a.method))
	}
	r.want = j.keep(d.want, a.method)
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
		texts[i] = p.Value(v)
	}
	line := label + ":  " + strings.Join(texts, ", ")
	if r.argument > 0 {
		line = fmt.Sprintf("argument %d is left as %s; %s: %s", r.argument, p.Value(r.got), label, p.Value(r.want))
	}
	return append([]string{line}, p.Diff(compare.Items(r.got), compare.Items(r.want))...)
}
