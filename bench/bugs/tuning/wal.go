package tuning

import (
	"maps"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// loggedStore recovers from a snapshot and a log. Bug: with an empty log,
// recovery numbers records from zero again, and the next recovery skips them.
type loggedStore struct {
	bug                  bool
	memory, snapshot     map[string]int
	sequence, snapshotAt int
	log                  []logRecord
}

type logRecord struct {
	key             string
	value, sequence int
}

func (s *loggedStore) put(key string, v int) {
	s.sequence++
	s.log, s.memory[key] = append(s.log, logRecord{key, v, s.sequence}), v
}

func (s *loggedStore) checkpoint() {
	s.snapshot, s.snapshotAt, s.log = maps.Clone(s.memory), s.sequence, nil
}

func (s *loggedStore) restart() {
	s.memory, s.sequence = map[string]int{}, s.snapshotAt
	maps.Copy(s.memory, s.snapshot)
	if s.bug {
		s.sequence = 0
	}
	for _, record := range s.log {
		if s.sequence = record.sequence; s.sequence > s.snapshotAt {
			s.memory[record.key] = record.value
		}
	}
}

type walTest struct {
	*bugs.Probe
	real  loggedStore
	model map[string]int
}

func (m *walTest) Rule_Put(k string, v int) { m.Call(); m.real.put(k, v); m.model[k] = v }
func (m *walTest) Rule_Checkpoint()         { m.Call(); m.real.checkpoint() }

func (m *walTest) Rule_Restart() error {
	m.Call()
	m.real.restart()
	return m.Expect(maps.Equal(m.real.memory, m.model))
}

func (m *walTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Put":        bugs.Do2(m.Rule_Put, rapid.String(), rapid.Int()),
		"Checkpoint": bugs.Do(m.Rule_Checkpoint),
		"Restart":    bugs.Do(m.Rule_Restart),
	})
}

var walSubject = bugs.Define("wal",
	func(p *bugs.Probe) *walTest {
		return &walTest{p, loggedStore{bug: p.Bug, memory: map[string]int{}}, map[string]int{}}
	},
	func(m *walTest) error {
		m.Rule_Put("", 0)
		m.Rule_Checkpoint()
		_ = m.Rule_Restart()
		m.Rule_Put("", 1)
		return m.Rule_Restart()
	})
