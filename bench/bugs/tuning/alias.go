package tuning

import (
	"slices"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// extend returns a path one longer and leaves the old one as it is. Bug: two
// children of one path share its spare capacity.
func extend(path []int, v int, bug bool) []int {
	if len(path) == cap(path) || !bug {
		path = append(make([]int, 0, 2*len(path)+1), path...)
	}
	return append(path, v)
}

type aliasTest struct {
	*bugs.Probe
	real, model [][]int
}

func (m *aliasTest) Gen_Extend(t *hegel.T) (parent, v int) {
	return hegel.Draw(t, gen.Range(0, len(m.model)-1)), hegel.Draw(t, gen.Of[int]())
}

func (m *aliasTest) Rule_Extend(parent, v int) {
	m.Call()
	m.real = append(m.real, extend(m.real[parent], v, m.Bug))
	m.model = append(m.model, append(slices.Clone(m.model[parent]), v))
}

func (m *aliasTest) Invariant_Always_Unchanged() error {
	return m.Expect(slices.EqualFunc(m.real, m.model, slices.Equal))
}

func (m *aliasTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Extend": func(t *rapid.T) {
			m.Rule_Extend(rapid.IntRange(0, len(m.model)-1).Draw(t, "parent"), rapid.Int().Draw(t, "v"))
		},
		"": bugs.Do(m.Invariant_Always_Unchanged),
	})
}

var aliasSubject = bugs.Define("alias",
	func(p *bugs.Probe) *aliasTest { return &aliasTest{p, [][]int{nil}, [][]int{nil}} },
	func(m *aliasTest) error {
		m.Rule_Extend(0, 0)
		m.Rule_Extend(1, 0)
		m.Rule_Extend(2, 0)
		m.Rule_Extend(2, 1)
		return m.Invariant_Always_Unchanged()
	})
