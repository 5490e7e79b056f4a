package heldout

import (
	"strings"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

const pathPattern = `(/[a-z]{1,8}){1,3}`

// mounts finds the longest mount point above a path. Bug: it matches part of a name, /a for /ab.
type mounts struct {
	bug    bool
	points map[string]bool
}

func (t *mounts) resolve(path string) (best string) {
	for point := range t.points {
		rest, ok := strings.CutPrefix(path, point)
		if ok && (rest == "" || rest[0] == '/' || t.bug) && len(point) > len(best) {
			best = point
		}
	}
	return best
}

type mountsTest struct {
	*bugs.Probe
	real mounts
}

func (m *mountsTest) Rule_Mount(path string) {
	m.Call()
	m.real.points[path] = true
}

func (m *mountsTest) Rule_Unmount(path string) {
	m.Call()
	delete(m.real.points, path)
}

func (m *mountsTest) Rule_Resolve(path string) error {
	m.Call()
	want := path
	for want != "" && !m.real.points[want] {
		want = want[:strings.LastIndexByte(want, '/')]
	}
	return m.Expect(m.real.resolve(path) == want)
}

var paths = rapid.StringMatching(pathPattern)

func (m *mountsTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Mount":   bugs.Do1(m.Rule_Mount, paths),
		"Unmount": bugs.Do1(m.Rule_Unmount, paths),
		"Resolve": bugs.Do1(m.Rule_Resolve, paths),
	})
}

var mountsSubject = bugs.Define("mounts",
	func(p *bugs.Probe) *mountsTest { return &mountsTest{p, mounts{p.Bug, map[string]bool{}}} },
	func(m *mountsTest) error {
		m.Rule_Mount("/a")
		return m.Rule_Resolve("/aa")
	}, hegel.Use(gen.Regexp(pathPattern)))
