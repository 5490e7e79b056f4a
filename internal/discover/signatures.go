package discover

import (
	"fmt"
	"reflect"
	"slices"
)

func (m *Method) returnsBool() bool {
	return len(m.Results) == 1 && m.Results[0].Kind() == reflect.Bool
}

func (m *Method) returnsErrorAtMost() bool {
	return len(m.Results) == 0 || len(m.Results) == 1 && m.returnsError()
}

func (m *Method) checkT() error {
	if m.wrongT == "" {
		return nil
	}
	return fmt.Errorf("takes %s, which hegel cannot supply; take a *hegel.T or a testing.TB", m.wrongT)
}

func (p *Problems) requireRightT(m *Method) {
	if err := m.checkT(); err != nil {
		p.add(m.Pos, "%s %v", m.Name, err)
	}
}

func (p *Problems) requireErrorAtMost(m *Method) {
	if !m.returnsErrorAtMost() {
		p.add(m.Pos, "%s returns %s; it must return nothing, or an error", m.Name, list(m.Results))
	}
}

func (p *Problems) requireVerdict(m *Method) {
	if !m.returnsErrorAtMost() && !m.returnsBool() && !slices.ContainsFunc(m.Results, isUnknown) {
		p.add(m.Pos, "%s returns %s; it must return nothing, a bool or an error", m.Name, list(m.Results))
	}
}

func (p *Problems) requireNoParams(m *Method) {
	if len(m.Params) > 0 {
		p.add(m.Pos, "%s takes %s; it may take only a *hegel.T, a testing.TB or a context.Context", m.Name, list(m.Params))
	}
}

// requireGuard checks a Pre_ or Ready_, given the rule's arguments as its holder knows them.
func (p *Problems) requireGuard(m *Method, rule *Rule, args []Type) {
	if !m.returnsBool() {
		p.add(m.Pos, "%s returns %s; it must return bool", m.Name, list(m.Results))
	}
	if len(m.Params) > 0 && !slices.Equal(m.Params, args) {
		p.add(m.Pos, "%s takes %s; it must take nothing, or the arguments of %s: %s", m.Name, list(m.Params), rule.Name, list(args))
	}
}

func (p *Problems) requireGenerator(m *Method, rule *Rule, args []Type) {
	p.requireNoParams(m)
	if !slices.EqualFunc(m.Results, args, Type.AssignableTo) {
		p.add(m.Pos, "%s returns %s; it must return the arguments of %s: %s", m.Name, list(m.Results), rule.Name, list(args))
	}
}
