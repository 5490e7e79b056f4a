package instance

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/stall"
	"github.com/hegel/hegel/report"
)

// outline says what went wrong and where.
func (in *Instance) outline(failure *engine.Failure) *Finding {
	f := &Finding{Failure: failure}
	site, serial := failure.Site, failure.Serial
	if len(failure.Stuck) > 0 {
		serial = failure.Stuck[0].Serial
	}
	who := in.culprit(cmp.Or(serial, waitingCall(failure.Waits)), failure.Stack != nil)
	if failure.Started {
		who = "a goroutine that the system started"
	}
	var stack []string
	if failure.Stack != nil {
		stack, site = report.UserStack(failure.Stack)
	}
	f.Identity = fmt.Sprint(failure.Cause, site)
	trace := &f.Trace
	switch failure.Cause {
	case engine.Assertion:
		trace.Headline = in.assertionHeadline(who, failure)
		if site == "" {
			f.Identity += who
		}
	case engine.Mismatch:
		trace.Headline = failure.Message
	case engine.Panic:
		trace.Headline = who + " panicked: " + panicText(failure.Value)
	case engine.Goexit:
		trace.Headline = who + " ended its goroutine, probably by Fatal or Skip on the outer *testing.T; give it a *hegel.T parameter and use that"
	case engine.Hang:
		trace.Headline, f.Identity = who+" hung: "+failure.Message, "stuck"
	case engine.Deadlock:
		trace.Headline, f.Identity = who+" is deadlocked", "stuck"
	case engine.Race:
		trace.Headline = "the race detector reported a data race during this case"
	case engine.MapRace:
		trace.Headline = "two goroutines use one map at once, and one of them writes it"
	default:
		trace.Headline = failure.Message
		if failure.Stack != nil {
			trace.Headline = who + ": " + failure.Message
		}
	}
	if f.Kind = f.Identity; failure.Cause == engine.Mismatch || len(failure.Stuck)+len(failure.Waits) > 0 {
		f.Kind += who
	}
	if failure.Cause == engine.Panic || failure.Cause == engine.Goexit {
		trace.Sections = append(trace.Sections, report.Section{Title: "stack", Lines: stack})
	} else if site != "" {
		trace.Footer = append(trace.Footer, report.Field{Name: "at", Value: filepath.Base(site)})
	}
	return f
}

func panicText(v any) string {
	switch v.(type) {
	case error, string:
		return fmt.Sprint(v)
	}
	return report.Printer{}.Value(reflect.ValueOf(v)) // unlike fmt, it survives cycles
}

func (in *Instance) assertionHeadline(who string, f *engine.Failure) string {
	message := report.WithoutOwnFrames(f.Message)
	if err, ok := f.Value.(error); ok {
		message = fmt.Sprint(err)
	}
	switch {
	case f.Late:
		return "a goroutine failed after its case had ended, so any calls shown are those of a later case: " + message
	case f.Value == false:
		return who + " does not hold"
	case strings.HasPrefix(message, "\n"): // as testify's do
		return who + " failed" + message
	case message == "":
		return who + " failed"
	}
	return who + " failed: " + message
}

// culprit names the call with the given serial number or, for 0, whatever else ran last.
func (in *Instance) culprit(serial uint32, unwound bool) string {
	calls := in.Runner.Calls()
	if i := slices.IndexFunc(calls, func(c engine.Invocation) bool { return c.Serial == serial }); i >= 0 {
		plan := &in.Plans[calls[i].Rule]
		switch {
		case in.Stateless:
			return "the property"
		case calls[i].Status == engine.Planning && in.isHookOf(plan):
			return in.running.Name
		case calls[i].Status == engine.Completed && in.running != nil && in.running == plan.Spec.Step && unwound:
			return "the model's " + plan.Name
		}
		return plan.Name
	}
	invariant := slices.IndexFunc(in.Invariants, func(inv registry.Invariant) bool { return inv.Method == in.running })
	switch {
	case in.cleaning:
		return "a cleanup"
	case invariant >= 0:
		return "invariant " + in.Invariants[invariant].Name
	case in.running == nil:
		return in.Name
	case in.running == in.Factory.Func:
		return "the machine function"
	}
	return in.running.Name
}

func (in *Instance) isHookOf(p *Plan) bool {
	return in.running != nil && slices.Contains([]*registry.Method{p.Pre, p.Gen, p.Spec.Pre, p.Spec.Ready, p.Spec.Gen}, in.running)
}

// describeStuck adds the stacks of a hang.
func describeStuck(f *Finding, position map[uint32]int) {
	add := func(title string, frames []stall.Frame) {
		var lines []string
		for _, frame := range frames {
			if report.IsUser(runtime.Frame{Function: frame.Function, File: frame.File}) {
				lines = append(lines, frame.Function, fmt.Sprintf("    %s:%d", frame.File, frame.Line))
			}
		}
		if len(lines) > 0 {
			f.Trace.Sections = append(f.Trace.Sections, report.Section{Title: title, Lines: lines})
		}
	}
	for _, s := range f.Stuck {
		title := "stuck"
		if i, ok := position[s.Serial]; ok {
			title = fmt.Sprintf("call %d, %s, is stuck", i+1, f.Trace.Calls[i].Rule)
		}
		add(title+" ("+s.State+")", s.Frames)
	}
	for _, g := range f.Others {
		add("another goroutine ("+g.State+")", g.Frames)
	}
}
