package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// lruCache evicts the key used longest ago. Bug: writing a present key does not count as a use.
type lruCache struct {
	bug             bool
	capacity, clock int
	used            map[string]int
}

func (c *lruCache) get(key string) bool {
	if c.used[key] == 0 {
		return false
	}
	c.clock++
	c.used[key] = c.clock
	return true
}

func (c *lruCache) put(key string) {
	if c.bug && c.used[key] != 0 {
		return
	}
	c.clock++
	c.used[key] = c.clock
	if len(c.used) > c.capacity {
		oldest := key
		for k, at := range c.used {
			if at < c.used[oldest] {
				oldest = k
			}
		}
		delete(c.used, oldest)
	}
}

type lruTest struct {
	*bugs.Probe
	Cap    int `hegel:"min=1,max=8"`
	real   lruCache
	recent []string
}

func (m *lruTest) Setup()            { m.real = lruCache{bug: m.Bug, capacity: m.Cap, used: map[string]int{}} }
func (m *lruTest) Rule_Put(k string) { m.Call(); m.real.put(k); m.touch(k) }

func (m *lruTest) Rule_Get(k string) error {
	m.Call()
	want := slices.Contains(m.recent, k)
	if want {
		m.touch(k)
	}
	return m.Expect(m.real.get(k) == want)
}

func (m *lruTest) touch(k string) {
	m.recent = append(slices.DeleteFunc(m.recent, func(old string) bool { return old == k }), k)
	m.recent = m.recent[max(0, len(m.recent)-m.Cap):]
}

func (m *lruTest) Rapid(t *rapid.T) {
	m.Cap = rapid.IntRange(1, 8).Draw(t, "cap")
	m.Setup()
	t.Repeat(bugs.Actions{
		"Put": bugs.Do1(m.Rule_Put, rapid.String()),
		"Get": bugs.Do1(m.Rule_Get, rapid.String()),
	})
}

var lruSubject = bugs.Define("lru",
	func(p *bugs.Probe) *lruTest { return &lruTest{Probe: p} },
	func(m *lruTest) error {
		m.Cap = 2
		m.Setup()
		for _, k := range []string{"a", "b", "a", "c"} {
			m.Rule_Put(k)
		}
		return m.Rule_Get("a")
	})
