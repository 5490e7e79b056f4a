package heldout

import (
	"slices"
	"strings"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

const headerPattern = `[A-Za-z][A-Za-z-]{1,11}`

// headers keeps fields in order, and ignores the case of their names. Bug: set does not.
type headers struct {
	bug   bool
	names []string
}

func (h *headers) set(name string) {
	if !slices.ContainsFunc(h.names, func(n string) bool { return n == name || !h.bug && strings.EqualFold(n, name) }) {
		h.names = append(h.names, name)
	}
}

func (h *headers) remove(name string) {
	h.names = slices.DeleteFunc(h.names, func(n string) bool { return strings.EqualFold(n, name) })
}

type headersTest struct {
	*bugs.Probe
	real  headers
	model map[string]bool
}

func (m *headersTest) Rule_Set(name string) {
	m.Call()
	m.real.set(name)
	m.model[strings.ToLower(name)] = true
}

func (m *headersTest) Rule_Remove(name string) {
	m.Call()
	m.real.remove(name)
	delete(m.model, strings.ToLower(name))
}

func (m *headersTest) Invariant_Always_Count() error {
	return m.Expect(len(m.real.names) == len(m.model))
}

var headerNames = rapid.StringMatching(headerPattern)

func (m *headersTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Set":    bugs.Do1(m.Rule_Set, headerNames),
		"Remove": bugs.Do1(m.Rule_Remove, headerNames),
		"":       bugs.Do(m.Invariant_Always_Count),
	})
}

var headersSubject = bugs.Define("headers",
	func(p *bugs.Probe) *headersTest { return &headersTest{p, headers{bug: p.Bug}, map[string]bool{}} },
	func(m *headersTest) error {
		m.Rule_Set("aa")
		m.Rule_Set("Aa")
		return m.Invariant_Always_Count()
	}, hegel.Use(gen.Regexp(headerPattern)))
