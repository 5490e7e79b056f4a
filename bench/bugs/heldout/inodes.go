package heldout

import (
	"maps"
	"slices"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type (
	entry int
	inode struct {
		links int
		freed bool
	}
)

// directory has hard links. Bug: a rename frees the file that it replaces, though it has other links.
type directory struct {
	bug     bool
	entries map[entry]*inode
	last    entry
}

func (d *directory) link(node *inode) entry {
	d.last++
	d.entries[d.last] = node
	node.links++
	return d.last
}

func (d *directory) unlink(e entry) {
	node := d.entries[e]
	delete(d.entries, e)
	node.links--
	node.freed = node.links == 0
}

func (d *directory) rename(from, to entry) {
	source, target := d.entries[from], d.entries[to]
	if source == target {
		return
	}
	d.unlink(to)
	target.freed = target.freed || d.bug
	d.entries[to] = source
	delete(d.entries, from)
}

type inodesTest struct {
	*bugs.Probe
	real    directory
	Entries hegel.Pool[entry]
}

func (m *inodesTest) exists(e entry) bool { return m.real.entries[e] != nil }

func (m *inodesTest) Rule_Create() entry {
	m.Call()
	return m.real.link(&inode{})
}

func (m *inodesTest) Pre_Link(e entry) bool { return m.exists(e) }

func (m *inodesTest) Rule_Link(e entry) entry {
	m.Call()
	return m.real.link(m.real.entries[e])
}

func (m *inodesTest) Pre_Unlink(e entry) bool { return m.exists(e) }

func (m *inodesTest) Rule_Unlink(e entry) {
	m.Call()
	m.real.unlink(e)
}

func (m *inodesTest) Pre_Rename(from, to entry) bool { return m.exists(from) && m.exists(to) }

func (m *inodesTest) Rule_Rename(from, to entry) {
	m.Call()
	m.real.rename(from, to)
}

func (m *inodesTest) Invariant_Always_Readable() error {
	dangling := false
	for _, node := range m.real.entries {
		dangling = dangling || node.freed
	}
	return m.Expect(!dangling)
}

func (m *inodesTest) Rapid(t *rapid.T) {
	some := func() bool { return len(m.real.entries) > 0 }
	draw := func(t *rapid.T) entry {
		return rapid.SampledFrom(slices.Sorted(maps.Keys(m.real.entries))).Draw(t, "entry")
	}
	t.Repeat(bugs.Actions{
		"Create": func(*rapid.T) { m.Rule_Create() },
		"Link":   bugs.When(some, func(t *rapid.T) { m.Rule_Link(draw(t)) }),
		"Unlink": bugs.When(some, func(t *rapid.T) { m.Rule_Unlink(draw(t)) }),
		"Rename": bugs.When(some, func(t *rapid.T) { m.Rule_Rename(draw(t), draw(t)) }),
		"":       bugs.Do(m.Invariant_Always_Readable),
	})
}

var inodesSubject = bugs.Define("inodes",
	func(p *bugs.Probe) *inodesTest {
		return &inodesTest{Probe: p, real: directory{bug: p.Bug, entries: map[entry]*inode{}}}
	},
	func(m *inodesTest) error {
		linked := m.Rule_Link(m.Rule_Create())
		m.Rule_Rename(m.Rule_Create(), linked)
		return m.Invariant_Always_Readable()
	})
