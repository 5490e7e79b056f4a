package hegel

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tags"
)

// structOf returns the struct that t is or points to, or nil.
func structOf(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return t
}

// pooledType returns V if t is a Pool[V], and otherwise nil.
func pooledType(t reflect.Type) reflect.Type {
	if t == nil || t.Kind() != reflect.Struct || t.NumField() != 2 || t.Field(1).Type != reflect.TypeFor[pool.Pool]() {
		return nil
	}
	return t.Field(0).Type.Elem().Elem()
}

// readFields reads the tags and pools of the machine and of the structs that it embeds.
// Within other structs, whose tags are about their own values, it looks only for pools.
func (d *discoverer) readFields(t reflect.Type, path []registry.Hop, prefix string, within []reflect.Type) {
	for f := range t.Fields() {
		field := &registry.Field{Name: prefix + f.Name, Type: f.Type, Path: append(slices.Clone(path), registry.Hop{Offset: f.Offset})}
		var tag tags.Tag
		if prefix == "" {
			var err error
			if tag, err = tags.Parse(f.Tag); err != nil {
				d.add("field %s: %v", field.Name, err)
				continue
			}
		}
		inner := structOf(f.Type)
		switch {
		case pooledType(inner) != nil:
			d.readPool(field, tag)
		case tag.Rule != "" || tag.Invariant != "":
			d.declarations = append(d.declarations, tag)
		case tag.Sut:
			d.setRole(&d.Sut, "sut", field, f.Anonymous)
		case tag.Model:
			d.setRole(&d.Model, "model", field, f.Anonymous)
		case tag.Generated:
			field.Limits = tag.Limits
			d.Drawn = append(d.Drawn, field)
		case tag.Shared || inner == nil || slices.Contains(within, inner):
		case inner == f.Type || prefix == "": // pointers further in lead to other people's structs
			if inner != f.Type {
				field.Path[len(path)].Target = inner
			}
			innerPrefix := field.Name + "."
			if f.Anonymous {
				innerPrefix = prefix
			}
			d.readFields(inner, field.Path, innerPrefix, append(within, inner))
		}
	}
}

func (d *discoverer) readPool(field *registry.Field, tag tags.Tag) {
	switch {
	case field.Type.Kind() == reflect.Pointer:
		d.add("field %s is a pointer to a Pool; make it a Pool, whose zero value is ready to use", field.Name)
	case tag.Sut || tag.Model || tag.Shared || tag.Generated:
		d.add("field %s is a Pool, which belongs to one case and is filled by its rules; remove the tag", field.Name)
	default:
		field.Type = pooledType(field.Type)
		d.Pools = append(d.Pools, field)
	}
}

func (d *discoverer) setRole(role **registry.Field, tag string, field *registry.Field, embedded bool) {
	if *role != nil {
		d.add("fields %s and %s are both tagged %s; a machine has only one", (*role).Name, field.Name, tag)
		return
	}
	*role = field
	if embedded {
		d.embedded = append(d.embedded, field.Type)
	}
}
