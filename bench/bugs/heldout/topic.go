package heldout

import (
	"math/bits"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// topic marks its subscribers in a word. Bug: it never adds a second word, so the 65th hears nothing.
type topic struct {
	bug   bool
	words []uint64
	next  int
}

func (t *topic) subscribe() {
	if t.next%64 == 0 && (t.next == 0 || !t.bug) {
		t.words = append(t.words, 0)
	}
	t.words[len(t.words)-1] |= 1 << (t.next % 64)
	t.next++
}

func (t *topic) publish() (reached int) {
	for _, word := range t.words {
		reached += bits.OnesCount64(word)
	}
	return reached
}

type topicTest struct {
	*bugs.Probe
	real        topic
	subscribers int
}

func (m *topicTest) Rule_Subscribe() {
	m.Call()
	m.real.subscribe()
	m.subscribers++
}

func (m *topicTest) Rule_Publish() error {
	m.Call()
	return m.Expect(m.real.publish() == m.subscribers)
}

func (m *topicTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Subscribe": bugs.Do(m.Rule_Subscribe), "Publish": bugs.Do(m.Rule_Publish)})
}

var topicSubject = bugs.Define("topic",
	func(p *bugs.Probe) *topicTest { return &topicTest{Probe: p, real: topic{bug: p.Bug}} },
	func(m *topicTest) error {
		for range 65 {
			m.Rule_Subscribe()
		}
		return m.Rule_Publish()
	})
