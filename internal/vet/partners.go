package vet

import (
	"go/types"
	"reflect"
	"slices"
)

// A partner is the type by which the model knows a pooled type of the system.
type partner struct{ system, model types.Type }

func (r *reader) learnPartners(ours, theirs types.Type) {
	r.corresponds(ours, theirs, func(handle, t types.Type) bool {
		r.partners = append(r.partners, partner{handle, t})
		return true
	}, nil)
}

// partnerOf returns the model's type for t, which is t itself unless the model has returned another.
func (r *reader) partnerOf(t types.Type) types.Type {
	if i := slices.IndexFunc(r.partners, func(p partner) bool { return types.Identical(p.system, t) }); i >= 0 {
		return r.partners[i].model
	}
	if s, ok := types.Unalias(t).(*types.Slice); ok {
		return types.NewSlice(r.partnerOf(s.Elem()))
	}
	return t
}

// seenIn returns the types by which a model's method, which has theirs, may know the values in ours.
func (r *reader) seenIn(theirs, ours []types.Type) []types.Type {
	isPartner := func(handle, t types.Type) bool { return types.Identical(r.partnerOf(handle), t) }
	seen := make([]types.Type, len(ours))
	for i, t := range ours {
		if seen[i] = r.partnerOf(t); i < len(theirs) && r.corresponds(t, theirs[i], isPartner, nil) {
			seen[i] = theirs[i]
		}
	}
	return seen
}

// corresponds reports whether theirs has the shape of ours, where accept judges what stands for handles.
func (r *reader) corresponds(ours, theirs types.Type, accept func(handle, t types.Type) bool, within []types.Type) bool {
	switch {
	case contains(r.handles, ours):
		return accept(ours, theirs)
	case contains(within, ours):
		return true
	case !r.holdsHandles(ours):
		return types.Identical(ours, theirs)
	}
	return reflect.TypeOf(ours.Underlying()) == reflect.TypeOf(theirs.Underlying()) &&
		slices.EqualFunc(partsOf(ours), partsOf(theirs), func(a, b types.Type) bool { return r.corresponds(a, b, accept, append(within, ours)) })
}

func (r *reader) holdsHandles(t types.Type) bool {
	for all, i := []types.Type{t}, 0; i < len(all) && len(r.handles) > 0; i++ {
		if contains(r.handles, all[i]) {
			return true
		}
		all = append(all, slices.DeleteFunc(partsOf(all[i]), func(part types.Type) bool { return contains(all, part) })...)
	}
	return false
}

// partsOf returns the types of the values that a value of type t holds or, as an iterator, yields.
func partsOf(t types.Type) (parts []types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Map:
		return []types.Type{u.Key(), u.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{u.Elem()}
	case *types.Struct:
		for f := range u.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Signature:
		for p := range u.Params().Variables() {
			parts = append(parts, p.Type())
		}
	}
	return parts
}
