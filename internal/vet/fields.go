package vet

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/hegel/hegel/internal/tags"
)

func tagOf(s *types.Struct, i int) (tags.Tag, error) { return tags.Parse(reflect.StructTag(s.Tag(i))) }

// checkTags checks the tags of any struct: an argument's are read as a machine's are.
func (c *checker) checkTags(n *ast.StructType) {
	r, s := c.newReader(n.Pos(), options{open: true}), structOf(c.TypesInfo.TypeOf(n))
	for i := range s.NumFields() {
		r.readTag(s, i)
	}
}

func (r *reader) readTag(s *types.Struct, i int) (tag tags.Tag, ok bool) {
	f := s.Field(i)
	tag, err := tagOf(s, i)
	if err == nil {
		err = checkLimits(f.Type(), tag.Limits)
	}
	if err != nil {
		r.add(f, "field %s: %v", f.Name(), err)
	}
	return tag, err == nil
}

// pooledType returns V if t is a Pool[V], and otherwise nil.
func pooledType(t types.Type) types.Type {
	if !is(t, hegelPath, "Pool") {
		return nil
	}
	return types.Unalias(t).(*types.Named).TypeArgs().At(0)
}

// readFields reads the tags and pools of the machine and of the structs that it embeds.
// Within other structs it looks only for pools.
func (r *reader) readFields(s *types.Struct, prefix string, within []types.Type) {
	for i := range s.NumFields() {
		f, inner := s.Field(i), deref(s.Field(i).Type())
		var tag tags.Tag
		if ok := false; prefix == "" {
			if tag, ok = r.readTag(s, i); !ok {
				continue
			}
		}
		switch {
		case pooledType(inner) != nil:
			r.readPool(f, prefix+f.Name(), tag)
		case tag.Rule != "" || tag.Invariant != "":
			r.declarations = append(r.declarations, declaration{tag, f})
		case tag.Sut:
			r.setRole(&r.sut, "sut", f)
		case tag.Model:
			r.setRole(&r.model, "model", f)
		case tag.Generated:
			if err := r.generable(f.Type(), nil); err != nil {
				r.add(f, "field %s: %v", f.Name(), err)
			}
		case tag.Shared || structOf(f.Type()) == nil || contains(within, inner):
		case isPointer(f.Type()) && prefix != "": // pointers further in lead to other people's structs
		case f.Embedded():
			r.readFields(structOf(inner), prefix, append(within, inner))
		default:
			r.readFields(structOf(inner), prefix+f.Name()+".", append(within, inner))
		}
	}
}

func (r *reader) readPool(f *types.Var, name string, tag tags.Tag) {
	switch v := pooledType(f.Type()); {
	case v == nil:
		r.add(f, "field %s is a pointer to a Pool; make it a Pool, whose zero value is ready to use", name)
	case tag.Sut || tag.Model || tag.Shared || tag.Generated:
		r.add(f, "field %s is a Pool, which belongs to one case and is filled by its rules; remove the tag", name)
	case isHandle(v):
		r.handles = append(r.handles, v)
	}
}

// isHandle reports whether values of type t, if they have a pool, join it and come from it by themselves.
func isHandle(t types.Type) bool {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	path, _ := nameOf(t)
	return path != "" || isTypeParam(t)
}

func (r *reader) setRole(role **types.Var, tag string, f *types.Var) {
	if *role != nil {
		r.add(f, "fields %s and %s are both tagged %s; a machine has only one", (*role).Name(), f.Name(), tag)
		return
	}
	*role = f
	if f.Embedded() {
		r.inherited = append(r.inherited, methodsOf(f.Type())...)
	}
}
