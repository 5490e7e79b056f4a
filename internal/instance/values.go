package instance

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/pool"
)

// Values are what it takes, beside a Finding's steps, to write its case out in full.
type Values struct {
	Fields    []any // by the registry's Drawn
	SetupArgs []any // of the machine's function, and then of Setup
	Setup     Extras
	Calls     []Extras // by step

	handles map[any]string
	types   []reflect.Type // of handles
}

// Extras are what a call drew, and the names of what it picked from pools and put in them.
type Extras struct {
	Draws         []any
	Picks, Pooled []string
}

// Handle returns the name of v, if the trace has one for it.
func (vs *Values) Handle(v reflect.Value) (string, bool) {
	if !slices.Contains(vs.types, v.Type()) {
		return "", false
	}
	name, ok := vs.handles[pool.Key(v.Interface())]
	return name, ok
}

func (vs *Values) addHandle(v reflect.Value, name string) {
	if vs.handles == nil {
		vs.handles = map[any]string{}
	}
	vs.handles[pool.Key(v.Interface())] = name
	if t := reflect.TypeOf(v.Interface()); !slices.Contains(vs.types, t) {
		vs.types = append(vs.types, t)
	}
}

func (e *Extras) note(n *journal.Note) {
	switch {
	case n.Stage == journal.Generating:
	case n.Kind == journal.Drew && n.Value().IsValid():
		e.Draws = append(e.Draws, n.Value().Interface())
	case n.Kind == journal.Drew:
		e.Draws = append(e.Draws, nil)
	case n.Kind == journal.Picked || n.Kind == journal.Took:
		e.Picks = append(e.Picks, name(n.Name))
	case n.Kind == journal.Added:
		e.Pooled = append(e.Pooled, name(n.Name))
	}
}

// complete adds what the notes do not hold: the settings, and the results that joined pools.
func (vs *Values) complete(in *Instance, f *Finding) {
	for _, s := range in.settings {
		if s.method == nil {
			vs.Fields = append(vs.Fields, s.value.Interface())
		} else {
			vs.SetupArgs = append(vs.SetupArgs, s.value.Interface())
		}
	}
	for i, line := range f.Trace.Calls {
		for _, name := range line.Binds {
			if e := &vs.Calls[i]; name != "" && !slices.Contains(e.Pooled, name) {
				e.Pooled = append(e.Pooled, name)
			}
		}
	}
}
