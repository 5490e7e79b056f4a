package hegel

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A knob is a setting that a flag, or else an environment variable, can override.
type knob struct {
	name, usage string
	isBool      bool
	parse       func(s *settings, text string) error

	variable string
	given    *string // by the flag
}

var knobs = []*knob{
	{name: "cases", usage: "run exactly `n` cases", parse: parsed(strconv.Atoi, Cases)},
	{name: "steps", usage: "take up to `n` steps in each case", parse: parsed(strconv.Atoi, Steps)},
	{name: "budget", usage: "search for this `duration`", parse: parsed(time.ParseDuration, Budget)},
	{name: "seed", usage: "fix the sequence of cases by this `number`", parse: parsed(parseSeed, Seed)},
	{name: "replay", usage: "run only the case in this `token`", parse: func(s *settings, text string) error {
		s.replay = text
		return nil
	}},
	switchOf("panic", "in a replay, leave panics unrecovered and set no timeout, for a debugger", func(s *settings) *bool { return &s.crash }),
	switchOf("code", "print each failure as a Go test", func(s *settings) *bool { return &s.printCode }),
	switchOf("keepgoing", "go on after a failure, and report each distinct one", func(s *settings) *bool { return &s.keepGoing }),
	switchOf("v", "log the rules, settings and statistics of each run", func(s *settings) *bool { return &s.verbose }),
}

func switchOf(name, usage string, field func(*settings) *bool) *knob {
	return &knob{name: name, usage: usage, isBool: true, parse: func(s *settings, text string) (err error) {
		*field(s), err = strconv.ParseBool(text)
		return err
	}}
}

func parseSeed(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) }

func parsed[V any](parse func(string) (V, error), option func(V) Option) func(*settings, string) error {
	return func(s *settings, text string) error {
		v, err := parse(text)
		if err == nil {
			option(v).apply(s)
		}
		return err
	}
}

// packageDir is where go test started, before any test could change directory.
var packageDir string

func init() {
	for _, k := range knobs {
		k.variable = "HEGEL_" + strings.ToUpper(k.name)
	}
	if !testing.Testing() {
		return
	}
	packageDir, _ = os.Getwd() // without it, the store's paths stay relative
	for _, k := range knobs {
		register := flag.Func
		if k.isBool {
			register = flag.BoolFunc
		}
		register("hegel."+k.name, k.usage, func(text string) error {
			k.given = &text
			return nil
		})
	}
}

// readTest adds what the command line, the environment and the test itself have to say.
func (s *settings) readTest(t testing.TB) {
	for _, k := range knobs {
		source, text := k.variable, strings.TrimSpace(os.Getenv(k.variable))
		if k.given != nil {
			source, text = "-hegel."+k.name, *k.given
		}
		if text == "" {
			continue
		}
		before := len(s.problems)
		if err := k.parse(s, text); err != nil {
			s.add("%v; it should %s", err, strings.ReplaceAll(k.usage, "`", ""))
		}
		for i := before; i < len(s.problems); i++ {
			s.problems[i] = source + "=" + text + ": " + s.problems[i]
		}
	}
	if testing.Testing() && flag.Parsed() {
		s.short, s.chatty = testing.Short(), testing.Verbose()
	}
	if !s.inBubble {
		s.deadline = deadlineOf(t)
	}
}

var started = time.Now()

// deadlineOf returns the zero time if t has no deadline.
func deadlineOf(t testing.TB) (deadline time.Time) {
	if t, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		deadline, _ = t.Deadline()
		return deadline
	}
	// A wrapper that embeds testing.TB hides the method. Benchmarks and fuzzing have no deadline.
	if f := flag.Lookup("test.timeout"); f != nil && strings.HasPrefix(t.Name(), "Test") {
		if timeout, err := time.ParseDuration(f.Value.String()); err == nil && timeout > 0 {
			deadline = started.Add(timeout)
		}
	}
	return deadline
}
