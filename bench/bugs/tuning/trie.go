package tuning

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// trie is a set of words. Bug: pruning after a delete also takes a word that was a prefix.
type trie struct {
	word bool
	next map[byte]*trie
}

func (n *trie) insert(word string) {
	for _, b := range []byte(word) {
		if n.next == nil {
			n.next = map[byte]*trie{}
		}
		if n.next[b] == nil {
			n.next[b] = &trie{}
		}
		n = n.next[b]
	}
	n.word = true
}

func (n *trie) has(word string) bool {
	return n != nil && (word == "" && n.word || word != "" && n.next[word[0]].has(word[1:]))
}

// remove reports whether n can be pruned.
func (n *trie) remove(word string, bug bool) bool {
	if word == "" {
		n.word = false
		return len(n.next) == 0
	}
	if child := n.next[word[0]]; child == nil || !child.remove(word[1:], bug) {
		return false
	}
	delete(n.next, word[0])
	return len(n.next) == 0 && (bug || !n.word)
}

type trieTest struct {
	*bugs.Probe
	real  trie
	model map[string]bool
}

func (m *trieTest) Rule_Insert(w string)    { m.Call(); m.real.insert(w); m.model[w] = true }
func (m *trieTest) Rule_Remove(w string)    { m.Call(); m.real.remove(w, m.Bug); delete(m.model, w) }
func (m *trieTest) Rule_Has(w string) error { m.Call(); return m.Expect(m.real.has(w) == m.model[w]) }

func (m *trieTest) Rapid(t *rapid.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("abcd")), 1, 5, -1)
	t.Repeat(bugs.Actions{
		"Insert": bugs.Do1(m.Rule_Insert, word),
		"Remove": bugs.Do1(m.Rule_Remove, word),
		"Has":    bugs.Do1(m.Rule_Has, word),
	})
}

var trieSubject = bugs.Define("trie",
	func(p *bugs.Probe) *trieTest { return &trieTest{Probe: p, model: map[string]bool{}} },
	func(m *trieTest) error {
		m.Rule_Insert("a")
		m.Rule_Insert("aa")
		m.Rule_Remove("aa")
		return m.Rule_Has("a")
	},
	hegel.Use(gen.String("abcd", 1, 5)))
