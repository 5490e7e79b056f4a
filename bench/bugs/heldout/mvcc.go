package heldout

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type transaction struct {
	began  int
	writes map[string]bool // false deletes
}

// mvcc lets the first of two conflicting transactions commit. A first write begins one.
// Bug: a committed deletion takes the key's version with it, so nothing conflicts with it.
type mvcc struct {
	bug      bool
	clock    int
	versions map[string]int
	open     [3]transaction
}

func (db *mvcc) write(c client, key string, present bool) {
	if db.open[c].writes == nil {
		db.open[c] = transaction{db.clock, map[string]bool{}}
	}
	db.open[c].writes[key] = present
}

func (db *mvcc) commit(c client) bool {
	tx := db.open[c]
	db.open[c] = transaction{}
	for key := range tx.writes {
		if db.versions[key] > tx.began {
			return false
		}
	}
	db.clock++
	for key, present := range tx.writes {
		db.versions[key] = db.clock
		if db.bug && !present {
			delete(db.versions, key)
		}
	}
	return true
}

type mvccTest struct {
	*bugs.Probe
	real mvcc
	// By client: the keys it wrote, and those that others committed meanwhile.
	wrote, missed [3][]string
}

func (m *mvccTest) Rule_Put(c client, key string) {
	m.Call()
	m.real.write(c, key, true)
	m.wrote[c] = append(m.wrote[c], key)
}

func (m *mvccTest) Rule_Delete(c client, key string) {
	m.Call()
	m.real.write(c, key, false)
	m.wrote[c] = append(m.wrote[c], key)
}

func (m *mvccTest) Rule_Commit(c client) error {
	m.Call()
	ok := !slices.ContainsFunc(m.wrote[c], func(key string) bool { return slices.Contains(m.missed[c], key) })
	for other := range m.wrote {
		if ok && m.wrote[other] != nil {
			m.missed[other] = append(m.missed[other], m.wrote[c]...)
		}
	}
	m.wrote[c], m.missed[c] = nil, nil
	return m.Expect(m.real.commit(c) == ok)
}

func (m *mvccTest) Rapid(t *rapid.T) {
	c, key := clients.rapid(), rapid.String()
	t.Repeat(bugs.Actions{
		"Put":    bugs.Do2(m.Rule_Put, c, key),
		"Delete": bugs.Do2(m.Rule_Delete, c, key),
		"Commit": bugs.Do1(m.Rule_Commit, c),
	})
}

var mvccSubject = bugs.Define("mvcc",
	func(p *bugs.Probe) *mvccTest {
		return &mvccTest{Probe: p, real: mvcc{bug: p.Bug, versions: map[string]int{}}}
	},
	func(m *mvccTest) error {
		m.Rule_Put(0, "")
		m.Rule_Delete(1, "")
		_ = m.Rule_Commit(1)
		return m.Rule_Commit(0)
	}, clients.use())
