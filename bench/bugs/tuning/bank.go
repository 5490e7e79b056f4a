package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// bank keeps balances. Bug: a transfer reads both first, so one to oneself mints money.
type bank struct {
	bug      bool
	balances map[string]int64
}

func (b *bank) transfer(from, to string, amount int64) {
	source, target := b.balances[from], b.balances[to]
	if source < amount || from == to && !b.bug {
		return
	}
	b.balances[from], b.balances[to] = source-amount, target+amount
}

type bankTest struct {
	*bugs.Probe
	real      bank
	deposited int64
}

func (m *bankTest) Rule_Deposit(account string, amount uint32) {
	m.Call()
	m.real.balances[account] += int64(amount)
	m.deposited += int64(amount)
}

func (m *bankTest) Rule_Transfer(from, to string, amount uint32) {
	m.Call()
	m.real.transfer(from, to, int64(amount))
}

func (m *bankTest) Invariant_Always_Conserved() error {
	var total int64
	for _, balance := range m.real.balances {
		total += balance
	}
	return m.Expect(total == m.deposited)
}

func (m *bankTest) Rapid(t *rapid.T) {
	account, amount := rapid.String(), rapid.Uint32()
	t.Repeat(bugs.Actions{
		"Deposit": bugs.Do2(m.Rule_Deposit, account, amount),
		"Transfer": func(t *rapid.T) {
			m.Rule_Transfer(account.Draw(t, "from"), account.Draw(t, "to"), amount.Draw(t, "amount"))
		},
		"": bugs.Do(m.Invariant_Always_Conserved),
	})
}

var bankSubject = bugs.Define("bank",
	func(p *bugs.Probe) *bankTest { return &bankTest{Probe: p, real: bank{p.Bug, map[string]int64{}}} },
	func(m *bankTest) error {
		m.Rule_Deposit("", 1)
		m.Rule_Transfer("", "", 1)
		return m.Invariant_Always_Conserved()
	})
