package discover

import (
	"go/token"
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/tags"
)

// A declaration is a rule= or invariant= tag.
type declaration struct {
	tags.Tag
	pos token.Pos
}

// readFields reads the tags and pools of the machine and of the structs that it embeds.
// Within other structs, whose tags are about their own values, it looks only for pools.
func (r *reader) readFields(fields, within []Field, prefix string, open []Type) {
	for _, f := range fields {
		f.Name = prefix + f.Name
		var tag tags.Tag
		if prefix == "" {
			var err error
			if tag, err = tags.Parse(f.Tag); err != nil {
				r.add(f.Pos, "field %s: %v", f.Name, err)
				continue
			}
		}
		member, inner := Member{f, within, tag.Limits}, deref(f.Type)
		var innerFields []Field
		if inner.Kind() == reflect.Struct {
			innerFields = inner.Fields()
		}
		switch {
		case len(innerFields) == 2 && is(innerFields[1].Type, Module+"/internal/pool", "Pool"):
			r.readPool(member, tag, innerFields[0].Type.Elem().Elem()) // V, from Pool's [0]*V
		case tag.Rule != "" || tag.Invariant != "":
			r.declarations = append(r.declarations, declaration{tag, f.Pos})
		case tag.Sut:
			r.setRole(&r.Sut, "sut", member)
		case tag.Model:
			r.setRole(&r.Model, "model", member)
		case tag.Generated:
			r.Drawn = append(r.Drawn, new(member))
		case tag.Shared || len(innerFields) == 0 || slices.Contains(open, inner):
		case inner != f.Type && prefix != "": // pointers further in lead to other people's structs
		case f.Embedded:
			r.readFields(innerFields, append(slices.Clip(within), f), prefix, append(open, inner))
		default:
			r.readFields(innerFields, append(slices.Clip(within), f), f.Name+".", append(open, inner))
		}
	}
}

func (r *reader) readPool(m Member, tag tags.Tag, values Type) {
	switch {
	case m.Type.Kind() == reflect.Pointer:
		r.add(m.Pos, "field %s is a pointer to a Pool; make it a Pool, whose zero value is ready to use", m.Name)
	case tag.Sut || tag.Model || tag.Shared || tag.Generated:
		r.add(m.Pos, "field %s is a Pool, which belongs to one case and is filled by its rules; remove the tag", m.Name)
	default:
		m.Type = values
		r.Pools = append(r.Pools, &m)
		if isHandle(values) {
			r.Handles = append(r.Handles, values)
		}
	}
}

func (r *reader) setRole(role **Member, tag string, m Member) {
	if *role != nil {
		r.add(m.Pos, "fields %s and %s are both tagged %s; a machine has only one", (*role).Name, m.Name, tag)
		return
	}
	*role = &m
}
