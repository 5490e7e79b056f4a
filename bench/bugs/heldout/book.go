package heldout

import (
	"cmp"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type (
	price int
	lots  int
)

var (
	prices   = span[price]{1, 500}
	lotSizes = span[lots]{1, 10_000}
)

type offer struct {
	price price
	size  lots
}

// book matches buyers with the cheapest offers.
// Bug: a purchase that ends exactly at the end of a later offer leaves it there, empty.
type book struct {
	bug    bool
	offers []offer
}

func (b *book) sell(p price, size lots) {
	b.offers = append(b.offers, offer{p, size})
	slices.SortStableFunc(b.offers, func(x, y offer) int { return cmp.Compare(x.price, y.price) })
}

func (b *book) buy(limit price, size lots) (bought lots) {
	for bought < size && len(b.offers) > 0 && b.offers[0].price <= limit {
		best, sweeping := &b.offers[0], bought > 0
		n := min(best.size, size-bought)
		best.size -= n
		bought += n
		if b.bug && sweeping && bought == size {
			break
		}
		if best.size == 0 {
			b.offers = b.offers[1:]
		}
	}
	return bought
}

type bookTest struct {
	*bugs.Probe
	real book
	open lots
}

func (m *bookTest) Rule_Sell(p price, size lots) {
	m.Call()
	m.real.sell(p, size)
	m.open += size
}

func (m *bookTest) Rule_Buy(limit price, size lots) {
	m.Call()
	m.open -= m.real.buy(limit, size)
}

func (m *bookTest) Invariant_Always_Depth() error {
	total, sound := lots(0), true
	for _, o := range m.real.offers {
		total, sound = total+o.size, sound && o.size > 0
	}
	return m.Expect(sound && total == m.open)
}

func (m *bookTest) Rapid(t *rapid.T) {
	p, size := prices.rapid(), lotSizes.rapid()
	t.Repeat(bugs.Actions{
		"Sell": bugs.Do2(m.Rule_Sell, p, size),
		"Buy":  bugs.Do2(m.Rule_Buy, p, size),
		"":     bugs.Do(m.Invariant_Always_Depth),
	})
}

var bookSubject = bugs.Define("book",
	func(p *bugs.Probe) *bookTest { return &bookTest{Probe: p, real: book{bug: p.Bug}} },
	func(m *bookTest) error {
		m.Rule_Sell(1, 1)
		m.Rule_Sell(1, 1)
		m.Rule_Buy(1, 2)
		return m.Invariant_Always_Depth()
	}, prices.use(), lotSizes.use())
