package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// voter grants one vote per term. Bug: it saves its state only when the term
// changes, so a restart can forget a vote.
type voter struct {
	bug          bool
	memory, disk ballot
}

type ballot struct {
	term      uint32
	candidate uint8
	cast      bool
}

func (v *voter) heartbeat(term uint32) {
	if term > v.memory.term {
		v.memory = ballot{term: term}
		v.disk = v.memory
	}
}

func (v *voter) vote(term uint32, candidate uint8) bool {
	if term < v.memory.term || term == v.memory.term && v.memory.cast && candidate != v.memory.candidate {
		return false
	}
	v.memory = ballot{term, candidate, true}
	if !v.bug || term != v.disk.term {
		v.disk = v.memory
	}
	return true
}

type voteTest struct {
	*bugs.Probe
	real    voter
	granted map[uint32]uint8
}

func (m *voteTest) Rule_Heartbeat(term uint32) { m.Call(); m.real.heartbeat(term) }
func (m *voteTest) Rule_Restart()              { m.Call(); m.real.memory = m.real.disk }

func (m *voteTest) Rule_Vote(term uint32, candidate uint8) error {
	m.Call()
	if !m.real.vote(term, candidate) {
		return nil
	}
	earlier, voted := m.granted[term]
	m.granted[term] = candidate
	return m.Expect(!voted || earlier == candidate)
}

func (m *voteTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Heartbeat": bugs.Do1(m.Rule_Heartbeat, rapid.Uint32()),
		"Restart":   bugs.Do(m.Rule_Restart),
		"Vote":      bugs.Do2(m.Rule_Vote, rapid.Uint32(), rapid.Uint8()),
	})
}

var voteSubject = bugs.Define("vote",
	func(p *bugs.Probe) *voteTest { return &voteTest{p, voter{bug: p.Bug}, map[uint32]uint8{}} },
	func(m *voteTest) error {
		_ = m.Rule_Vote(0, 0)
		m.Rule_Restart()
		return m.Rule_Vote(0, 1)
	})
