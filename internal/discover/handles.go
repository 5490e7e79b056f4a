package discover

import (
	"cmp"
	"reflect"
	"slices"
)

// isHandle reports whether values of type t, if they have a pool, join it and come from it by
// themselves. Only named types do: not every string is an ID.
func isHandle(t Type) bool { return pointee(t).PkgPath() != "" || isUnknown(pointee(t)) }

// learnPartners notes what a model's method returns where its rule returns handles.
func (m *Machine) learnPartners(ours, theirs []Type) {
	for i := range min(len(ours), len(theirs)) {
		m.corresponds(ours[i], theirs[i], func(handle, partner Type) bool {
			m.Partners[handle] = cmp.Or(m.Partners[handle], partner)
			return true
		}, nil)
	}
}

// seenIn returns the types by which a model's method, which has theirs, may know the values in ours:
// the same, with the model's own type in place of each handle.
func (m *Machine) seenIn(theirs, ours []Type) []Type {
	isPartner := func(handle, t Type) bool { return t == m.modelType(handle) }
	seen := make([]Type, len(ours))
	for i, t := range ours {
		if seen[i] = m.modelType(t); i < len(theirs) && m.corresponds(t, theirs[i], isPartner, nil) {
			seen[i] = theirs[i]
		}
	}
	return seen
}

// modelType returns the type by which the model knows values of the system's type t, if one can be made.
func (m *Machine) modelType(t Type) Type {
	if t.Kind() == reflect.Slice && !slices.Contains(m.Handles, t) {
		if elem := t.Elem(); m.Partners[elem] != nil && m.Partners[elem] != elem {
			return m.Partners[elem].Slice()
		}
	}
	return cmp.Or(m.Partners[t], t)
}

// corresponds reports whether theirs has the shape of ours, where accept judges what stands for handles.
func (m *Machine) corresponds(ours, theirs Type, accept func(handle, t Type) bool, within []Type) bool {
	switch {
	case slices.Contains(m.Handles, ours):
		return accept(ours, theirs)
	case slices.Contains(within, ours):
		return true
	case !m.holdsHandles(ours):
		return ours == theirs
	case ours.Kind() != theirs.Kind() || ours.Kind() == reflect.Array && ours.Len() != theirs.Len():
		return false
	}
	return slices.EqualFunc(ours.Parts(), theirs.Parts(), func(a, b Type) bool {
		return m.corresponds(a, b, accept, append(within, ours))
	})
}

// holdsHandles looks into an iterator only if that is t itself.
func (m *Machine) holdsHandles(t Type) bool {
	for all, i := []Type{t}, 0; i < len(all) && len(m.Handles) > 0; i++ {
		for _, part := range all[i].Parts() {
			if slices.Contains(m.Handles, part) {
				return true
			}
			if part.Kind() != reflect.Func && !slices.Contains(all, part) {
				all = append(all, part)
			}
		}
	}
	return false
}
