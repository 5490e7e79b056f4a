package heldout

import (
	"time"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type (
	year  int
	month int
	days  int
)

var (
	years   = span[year]{1970, 2199}
	months  = span[month]{1, 12}
	periods = span[days]{1, 90}
)

// calendar is the date of a clock chip. Bug: it takes every fourth year for a leap year.
type calendar struct {
	bug              bool
	year, month, day int
}

func (c *calendar) monthLength() int {
	if c.month == 2 && c.year%4 == 0 && (c.bug || c.year%100 != 0 || c.year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[c.month-1]
}

func (c *calendar) advance(n int) {
	for c.day += n; c.day > c.monthLength(); {
		c.day -= c.monthLength()
		c.year, c.month = c.year+c.month/12, c.month%12+1
	}
}

type calendarTest struct {
	*bugs.Probe
	real  calendar
	model time.Time
}

func (m *calendarTest) Rule_Set(y year, mo month) {
	m.Call()
	m.real.year, m.real.month, m.real.day = int(y), int(mo), 1
	m.model = time.Date(int(y), time.Month(mo), 1, 0, 0, 0, 0, time.UTC)
}

func (m *calendarTest) Rule_Advance(n days) error {
	m.Call()
	m.real.advance(int(n))
	m.model = m.model.AddDate(0, 0, int(n))
	y, mo, d := m.model.Date()
	return m.Expect(m.real.year == y && m.real.month == int(mo) && m.real.day == d)
}

func (m *calendarTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Set":     bugs.Do2(m.Rule_Set, years.rapid(), months.rapid()),
		"Advance": bugs.Do1(m.Rule_Advance, periods.rapid()),
	})
}

var calendarSubject = bugs.Define("calendar",
	func(p *bugs.Probe) *calendarTest {
		return &calendarTest{p, calendar{p.Bug, 1970, 1, 1}, time.Unix(0, 0).UTC()}
	},
	func(m *calendarTest) error {
		m.Rule_Set(2100, 2)
		return m.Rule_Advance(28)
	}, years.use(), months.use(), periods.use())
