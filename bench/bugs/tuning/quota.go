package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// quotaStore tracks the bytes that it holds. Bug: overwriting does not release the old value.
type quotaStore struct {
	bug   bool
	used  int
	blobs map[string][]byte
}

func (s *quotaStore) remove(key string) { s.used -= len(s.blobs[key]); delete(s.blobs, key) }

func (s *quotaStore) put(key string, blob []byte) {
	if !s.bug {
		s.remove(key)
	}
	s.blobs[key] = blob
	s.used += len(blob)
}

type quotaTest struct {
	*bugs.Probe
	real quotaStore
}

func (m *quotaTest) Rule_Put(k string, blob []byte) { m.Call(); m.real.put(k, blob) }
func (m *quotaTest) Rule_Remove(k string)           { m.Call(); m.real.remove(k) }

func (m *quotaTest) Invariant_Always_Used() error {
	used := 0
	for _, blob := range m.real.blobs {
		used += len(blob)
	}
	return m.Expect(m.real.used == used)
}

func (m *quotaTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Put":    bugs.Do2(m.Rule_Put, rapid.String(), rapid.SliceOf(rapid.Byte())),
		"Remove": bugs.Do1(m.Rule_Remove, rapid.String()),
		"":       bugs.Do(m.Invariant_Always_Used),
	})
}

var quotaSubject = bugs.Define("quota",
	func(p *bugs.Probe) *quotaTest {
		return &quotaTest{p, quotaStore{bug: p.Bug, blobs: map[string][]byte{}}}
	},
	func(m *quotaTest) error {
		m.Rule_Put("", []byte{0})
		m.Rule_Put("", nil)
		return m.Invariant_Always_Used()
	})
