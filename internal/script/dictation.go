package script

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
)

// A Dictation feeds a script's values to its machine. It implements [instance.Dictation].
type Dictation struct {
	*Script
	ids       map[Pooled]int64
	setupFrom int // where the arguments of Setup begin, after those of the machine's function

	seen   map[int64]any // values that have been in a pool, which a call may since have taken
	seenIn raw.Addr      // this machine
}

func (d *Dictation) cue(serial uint32) *Cue {
	if serial == 0 {
		return &d.Setup
	}
	return d.cues[serial-1]
}

// declared stands in for a lookup while the script is checked.
func (d *Dictation) declared(name Pooled) (any, error) {
	if _, ok := d.ids[name]; !ok {
		return nil, fmt.Errorf("no earlier call pools %s; name it with As", name)
	}
	return nil, nil
}

var errNotPooled = errors.New("not pooled")

func (d *Dictation) lookup(in *instance.Instance) func(Pooled) (any, error) {
	return func(name Pooled) (any, error) {
		id, declared := d.ids[name]
		for i := range in.Pools {
			if p := in.Home.Pool(i); declared && p.Find(id) >= 0 {
				return p.At(p.Find(id)).Value, nil
			}
		}
		if v, ok := d.seen[id]; ok && declared && d.seenIn == in.Machine {
			return v, nil
		}
		return nil, errNotPooled
	}
}

func (d *Dictation) remember(in *instance.Instance) {
	if d.seenIn != in.Machine {
		d.seen, d.seenIn = map[int64]any{}, in.Machine
	}
	for i := range in.Pools {
		for p, k := in.Home.Pool(i), 0; k < p.Len(); k++ {
			d.seen[p.ID(k)] = p.At(k).Value
		}
	}
}

// Field implements [instance.Dictation].
func (d *Dictation) Field(_ *instance.Instance, name string, dst reflect.Value) bool {
	v, ok := d.fields[name]
	return ok && convert(dst, v, d.declared) == nil
}

// Args implements [instance.Dictation].
func (d *Dictation) Args(in *instance.Instance, serial uint32, m *registry.Method, frame raw.Addr) bool {
	c := d.cue(serial)
	args := c.Args
	if serial > 0 {
		d.remember(in)
	} else if args == nil {
		return false
	} else if m == in.Registry.Setup {
		args = args[d.setupFrom:]
	}
	for i, p := range m.Params {
		if !d.give(in, p.Value(frame), args[i], fmt.Sprintf("%s, argument %d", c.what, i+1)) {
			return false
		}
	}
	return true
}

// Draw implements [instance.Dictation].
func (d *Dictation) Draw(in *instance.Instance, serial uint32, dst reflect.Value) bool {
	c := d.cue(serial)
	if c.drawnIn != in.Scope() { // a call is made again in each case, and as its own specification
		c.drawn, c.drawnIn = 0, in.Scope()
	}
	nth := c.drawn
	if c.drawn++; nth >= len(c.Draws) {
		return false
	}
	return d.give(in, dst, c.Draws[nth], fmt.Sprintf("%s, draw %d", c.what, nth+1))
}

// give converts v, and reports false if it needs a value that has not been pooled.
// The types of draws and of pooled values are not known until now.
func (d *Dictation) give(in *instance.Instance, dst reflect.Value, v any, what string) bool {
	err := convert(dst, v, d.lookup(in))
	if err != nil && !errors.Is(err, errNotPooled) {
		in.Stop(&engine.Failure{Cause: engine.Misuse, Message: what + ": " + err.Error()})
	}
	return err == nil
}

// Begins implements [instance.Dictation].
func (d *Dictation) Begins(serial uint32) { d.cue(serial).made = true }

// Skipped returns the calls of the script that have never been made.
func (d *Dictation) Skipped() (calls []string) {
	for i, c := range d.cues {
		if !c.made {
			calls = append(calls, fmt.Sprintf("%s (call %d)", c.rule, i+1))
		}
	}
	return calls
}
