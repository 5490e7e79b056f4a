// Package store keeps failing cases, as files under testdata/hegel and as replay tokens.
//
// Both hold the same text, which docs/formats.md describes: a token is that text compressed.
package store

import (
	"fmt"
	"slices"

	"github.com/hegel/hegel/engine"
)

// A Case is all that a replay needs.
type Case struct {
	Machine    string      // name of the machine's type
	Tape       engine.Tape // only Kind, Value and Depth are kept, with a Call's Label and Worker
	Rules      []string    // indexed by the Value of each Call
	Concurrent bool
	Earlier    int      // how many runs of this machine came before its own, in the same test
	Flaky      bool     // it took repeated replays to fail
	Notes      []string // comments for people: written to files, never read back
}

// Bind returns a copy of the tape whose Calls index rules, matched by name.
func (c Case) Bind(rules []string) (engine.Tape, error) {
	index := make(map[string]int64, len(rules))
	for i, name := range rules {
		index[name] = int64(i)
	}
	tape := slices.Clone(c.Tape)
	for i, choice := range tape {
		if choice.Kind != engine.Call {
			continue
		}
		name := c.rule(choice)
		value, ok := index[name]
		if !ok {
			return nil, fmt.Errorf("it calls rule %.80q, which the machine does not have", name)
		}
		tape[i].Value = value
	}
	return tape, nil
}

// rule names the rule of a Call. One that is out of range gets a name that no rule has.
func (c Case) rule(call engine.Choice) string {
	if call.Value < 0 || call.Value >= int64(len(c.Rules)) {
		return ""
	}
	return c.Rules[call.Value]
}
