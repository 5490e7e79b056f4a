package tuning

import (
	"cmp"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// feed lists posts by time, five to a page. Bug: the next page starts after
// the last post's time, which loses posts that tie with it.
type feed struct {
	bug   bool
	posts []post
}

type post struct {
	at int64
	id int
}

func comparePosts(a, b post) int { return cmp.Or(cmp.Compare(a.at, b.at), a.id-b.id) }

func (f *feed) add(at int64) {
	f.posts = append(f.posts, post{at, len(f.posts)})
	slices.SortFunc(f.posts, comparePosts)
}

func (f *feed) page(after *post) []post {
	rest := f.posts
	for after != nil && len(rest) > 0 && (comparePosts(rest[0], *after) <= 0 || f.bug && rest[0].at == after.at) {
		rest = rest[1:]
	}
	return rest[:min(5, len(rest))]
}

type pagesTest struct {
	*bugs.Probe
	real  feed
	added int
}

func (m *pagesTest) Rule_Add(at int64) { m.Call(); m.real.add(at); m.added++ }

func (m *pagesTest) Rule_List() error {
	m.Call()
	listed := 0
	for page := m.real.page(nil); len(page) > 0; page = m.real.page(&page[len(page)-1]) {
		listed += len(page)
	}
	return m.Expect(listed == m.added)
}

func (m *pagesTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add":  bugs.Do1(m.Rule_Add, rapid.Int64()),
		"List": bugs.Do(m.Rule_List),
	})
}

var pagesSubject = bugs.Define("pages",
	func(p *bugs.Probe) *pagesTest { return &pagesTest{Probe: p, real: feed{bug: p.Bug}} },
	func(m *pagesTest) error {
		for range 6 {
			m.Rule_Add(0)
		}
		return m.Rule_List()
	})
