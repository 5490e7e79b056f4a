package model

import (
	"reflect"
	"slices"
	"time"

	"github.com/hegel/hegel/engine"
)

// A specification is consulted after the calls that it judges. On virtual time the clock may have
// leapt meanwhile, and then one that reads the clock gives the answers of another time.

func (j *judge) noteClock() {
	if j.in.Config.Bubble != nil {
		j.clockWas = time.Now()
	}
}

func (j *judge) clockLeapt() bool { return j.in.Config.Bubble != nil && !time.Now().Equal(j.clockWas) }

// requireStillClock ends the run if a model that keeps times would judge a round at the wrong one.
func (o *oracle) requireStillClock() {
	modelled := func(c *engine.Invocation) bool { return o.in.Config.Rules[c.Rule].Relied }
	if o.clockLeapt() && slices.ContainsFunc(o.calls, modelled) && holdsTime(o.in.Model.Type, map[reflect.Type]bool{}) {
		o.misuse("virtual time passed during a round, so a model that keeps times cannot judge it; " +
			"give the rules that wait a group of their own, as in Rule_Clock_Wait")
	}
}

// holdsTime reports whether a value of type t can have a time.Time within it.
func holdsTime(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == reflect.TypeFor[time.Time]() || seen[t] {
		return !seen[t]
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Map:
		return holdsTime(t.Key(), seen) || holdsTime(t.Elem(), seen)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return holdsTime(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsTime(f.Type, seen) {
				return true
			}
		}
	}
	return false
}
