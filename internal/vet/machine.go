package vet

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/naming"
	"github.com/hegel/hegel/internal/tags"
)

// A reader checks one machine or property, under one run's options.
type reader struct {
	*checker
	site    token.Pos // for problems with no line of their own in this package
	options options
}

func (r reader) add(at token.Pos, format string, args ...any) {
	r.report(cmp.Or(at, r.site), format, args...)
}

func (r reader) include(problems discover.Problems) {
	for _, p := range problems {
		r.add(p.Pos, "%s", p.Text)
	}
}

func (r reader) checkMachine(t discover.Type, partial bool) *discover.Machine {
	m, problems := discover.Read(t, discover.Config{Generable: r.generable, Partial: partial})
	r.include(problems)
	r.checkValues(m)
	r.checkBodies(m)
	r.checkUnexported(t, "")
	if m.Model != nil {
		r.checkUnexported(m.Model.Type, "_") // a model's setup and teardown mean nothing
	}
	return m
}

// checkValues finds what a run does when it prepares its generators.
func (r reader) checkValues(m *discover.Machine) {
	for _, f := range m.Drawn {
		r.checkField(f.Field, cmp.Or(checkLimits(f.Type, f.Limits), r.generable(f.Type, nil)))
	}
	r.requireGenerable(m.Setup, nil)
	for _, rule := range m.Rules {
		if rule.Gen == nil && rule.Spec.Gen == nil {
			r.requireGenerable(rule.Method, m.Handles)
		}
	}
}

func (r reader) requireGenerable(m *discover.Method, handles []discover.Type) {
	for i := 0; m != nil && i < len(m.Params); i++ {
		if err := r.generable(m.Params[i], handles); err != nil {
			r.add(m.Pos, "%s: parameter of type %s: %v", m.Name, m.Params[i], err)
		}
	}
}

// checkTags checks the tags of any struct: an argument's are read as a machine's are.
func (c *checker) checkTags(n *ast.StructType) {
	r := reader{checker: c, site: n.Pos()}
	for _, f := range (checked{c.TypesInfo.TypeOf(n), c}).Fields() { // not wrap, which may give a twin declared elsewhere
		tag, err := tags.Parse(f.Tag)
		if err == nil {
			err = checkLimits(f.Type, tag.Limits)
		}
		r.checkField(f, err)
	}
}

func (r reader) checkField(f discover.Field, err error) {
	if err != nil {
		r.add(f.Pos, "field %s: %v", f.Name, err)
	}
}

// checkBodies reads the source of the methods, but for the system's, which are not ours to judge.
func (c *checker) checkBodies(m *discover.Machine) {
	writers := []*discover.Method{m.Setup}
	for _, rule := range m.Rules {
		writers = append(writers, rule.Method, rule.Spec.Step, rule.Spec.Post)
	}
	for _, method := range m.Methods() {
		if decl := c.functions[method.Pos]; decl != nil && !method.OnSut {
			c.scanForOuterT(decl)
			if slices.Contains(writers, method) {
				c.checkLostWrites(decl)
			}
		}
	}
}

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// checkUnexported reports the methods, with mark in their names, that lack only a capital and serve as no helper.
func (c *checker) checkUnexported(t discover.Type, mark string) {
	for _, fn := range methodsOf(unwrap(t)) {
		name, _ := naming.Parse(capitalized(fn.Name()))
		if !fn.Exported() && fn.Pkg() == c.Pkg && name.Role != naming.Plain && strings.Contains(fn.Name(), mark) && !c.isUsed(fn) {
			c.report(fn.Pos(), "method %s would never be called, as hegel cannot see unexported methods; rename it %s", fn.Name(), capitalized(fn.Name()))
		}
	}
}

func (c *checker) isUsed(fn *types.Func) bool {
	for _, used := range c.TypesInfo.Uses {
		if used.Pos() == fn.Pos() {
			return true
		}
	}
	return false
}
