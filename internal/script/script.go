// Package script runs a case that a test spells out, call by call, in place of a tape of choices.
package script

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tb"
)

// Pooled stands for the value that was pooled under this name.
type Pooled string

// A Script is a case as written.
type Script struct {
	Setup   Cue
	Workers int    // the most in any round
	Times   int    // to run it, if above 0
	Subtest string // the only one that it is for, if any

	fields map[string]any
	cues   []*Cue // a call's serial number is its index plus one
	round  int    // being written, from 1; 0 outside any
	rounds int
	worker int
	nested bool // a round was begun inside another
}

// A Cue is one call, or Setup.
type Cue struct {
	Args, Draws  []any
	Picks, Names []Pooled

	rule          string
	round, worker int
	what          string // for errors
	drawn         int
	drawnIn       *tb.Scope
	made          bool
}

// Set gives a drawn field its value.
func (s *Script) Set(field string, value any) {
	if s.fields == nil {
		s.fields = map[string]any{}
	}
	s.fields[field] = value
}

// Call adds a call.
func (s *Script) Call(rule string, args []any) *Cue {
	s.cues = append(s.cues, &Cue{Args: args, rule: rule, round: s.round, worker: s.worker})
	return s.cues[len(s.cues)-1]
}

// Len returns the number of calls.
func (s *Script) Len() int { return len(s.cues) }

// Round adds the calls that each function makes, as those of one worker.
func (s *Script) Round(workers []func()) {
	s.nested = s.nested || s.round > 0
	s.rounds++
	s.Workers = max(s.Workers, len(workers))
	for i, write := range workers {
		s.round, s.worker = s.rounds, i
		if write != nil {
			write()
		}
	}
	s.round, s.worker = 0, 0
}

// Prepare checks a script against a machine. It returns the tape of its calls, and the dictation of
// their values, or else what is wrong.
func Prepare(s *Script, subject *instance.Subject) (_ *Dictation, tape engine.Tape, problems []string) {
	d := &Dictation{Script: s, ids: map[Pooled]int64{}}
	complain := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	check := func(what string, t reflect.Type, v any) {
		if err := convert(reflect.New(t).Elem(), v, d.declared); err != nil {
			complain("%s: %v", what, err)
		}
	}
	add := func(what string, c *Cue, params []call.Slot, root engine.Choice) {
		if c.what = what; len(c.Args) != len(params) && (root.Kind == engine.Call || c.Args != nil) {
			complain("%s: it takes %s, but is given %d; a variadic parameter counts as one slice", what, registry.TypeList(params), len(c.Args))
		} else {
			for i, arg := range c.Args {
				check(fmt.Sprintf("%s, argument %d", what, i+1), params[i].Type, arg)
			}
		}
		for nth, name := range c.Names {
			if _, taken := d.ids[name]; !taken {
				d.ids[name] = engine.PoolID(root.Label, nth)
			}
		}
		tape = append(tape, root)
		for _, name := range c.Picks {
			if _, err := d.declared(name); err != nil {
				complain("%s: %v", what, err)
			}
			tape = append(tape, engine.Choice{Kind: engine.Pick, Value: d.ids[name], Depth: root.Depth + 1})
		}
	}

	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if i := slices.IndexFunc(subject.Drawn, func(f *registry.Field) bool { return f.Name == name }); i >= 0 {
			check("field "+name, subject.Drawn[i].Type, s.fields[name])
		} else {
			complain("the script sets %s, which is not a field with generator tags; set other fields on the machine itself", name)
		}
	}
	var params []call.Slot
	if fn := subject.Factory.Func; fn != nil {
		params, d.setupFrom = fn.Params, len(fn.Params)
	}
	if subject.Setup != nil {
		params = slices.Concat(params, subject.Setup.Params)
	}
	add("Setup", &s.Setup, params, engine.Choice{Kind: engine.Setup})

	if s.Workers > 0 && !subject.Config.Concurrent {
		complain("the script has a Round; run it with ReplayConcurrent")
	} else if s.Workers > engine.MaxWorkers {
		complain("a Round has %d workers; the limit is %d", s.Workers, engine.MaxWorkers)
	}
	if s.nested {
		complain("a Round is inside another; write them one after the other")
	}
	if s.Times < 0 {
		complain("Repeat(%d) is out of range; it must be at least 1", s.Times)
	}
	names, group := subject.RuleNames(), ""
	for i, c := range s.cues {
		rule := slices.Index(names, c.rule)
		what := fmt.Sprintf("call %d, %s", i+1, c.rule)
		if rule < 0 {
			complain("%s: there is no such rule; the rules are %s", what, strings.Join(names, ", "))
			continue
		}
		root := engine.Choice{Kind: engine.Call, Value: int64(rule), Label: uint32(i + 1), Worker: uint8(c.worker)}
		if c.round > 0 {
			if root.Depth = 1; i == 0 || s.cues[i-1].round != c.round {
				tape, group = append(tape, engine.Choice{Kind: engine.Round}), subject.Rules[rule].Group
			} else if subject.Rules[rule].Group != group {
				complain("%s: it is not in the group of its round; give it a round of its own", what)
			}
		}
		add(what, c, subject.Rules[rule].Params, root)
	}
	return d, tape, problems
}
