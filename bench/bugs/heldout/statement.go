package heldout

import (
	"fmt"
	"math"
	"strconv"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// account refuses what would overflow its cents. Bug: to print a debt it negates it, which the lowest survives.
type account struct {
	bug   bool
	cents int32
}

func (a *account) adjust(by int32) bool {
	sum := a.cents + by
	if (sum > a.cents) != (by > 0) {
		return false
	}
	a.cents = sum
	return true
}

func (a *account) statement() string {
	sign, size := "", int64(a.cents)
	if size < 0 {
		sign, size = "-", -size
		if a.bug {
			size = int64(-a.cents)
		}
	}
	return fmt.Sprintf("%s%d.%02d", sign, size/100, size%100)
}

type statementTest struct {
	*bugs.Probe
	real  account
	cents int64
}

func (m *statementTest) Rule_Adjust(by int32) {
	m.Call()
	if m.real.adjust(by) {
		m.cents += int64(by)
	}
}

func (m *statementTest) Rule_Print() error {
	m.Call()
	return m.Expect(m.real.statement() == strconv.FormatFloat(float64(m.cents)/100, 'f', 2, 64))
}

func (m *statementTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Adjust": bugs.Do1(m.Rule_Adjust, rapid.Int32()), "Print": bugs.Do(m.Rule_Print)})
}

var statementSubject = bugs.Define("statement",
	func(p *bugs.Probe) *statementTest { return &statementTest{Probe: p, real: account{bug: p.Bug}} },
	func(m *statementTest) error {
		m.Rule_Adjust(math.MinInt32)
		return m.Rule_Print()
	})
