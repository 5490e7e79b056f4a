package bank_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/bank"
	"github.com/hegel/hegel/gen"
)

type BankTest struct {
	bank     bank.Bank
	accounts hegel.Pool[bank.ID]
	total    atomic.Int64

	_ struct{} `hegel:"rule=Transfer,weight=3"`
}

func (m *BankTest) Rule_Trade_Open(deposit uint16) bank.ID {
	m.total.Add(int64(deposit))
	return m.bank.Open(int(deposit))
}

func (m *BankTest) Rule_Trade_Transfer(from, to bank.ID, amount int) error {
	if err := m.bank.Transfer(from, to, amount); !errors.Is(err, bank.ErrFunds) {
		return err
	}
	return nil
}

func (m *BankTest) Gen_Transfer(t *hegel.T) (from, to bank.ID, amount int) {
	from, to = m.accounts.Draw(t), m.accounts.Draw(t)
	return from, to, hegel.Draw(t, gen.Range(0, m.bank.Balance(from)+1))
}

func (m *BankTest) Rule_Admin_Close(t *hegel.T) {
	m.total.Add(-int64(m.bank.Close(m.accounts.Take(t))))
}

func (m *BankTest) Invariant_Always_MoneyIsConserved(t *hegel.T) {
	sum := 0
	for id := range m.accounts.All() {
		sum += m.bank.Balance(id)
	}
	if want := int(m.total.Load()); sum != want {
		t.Errorf("the accounts hold %d, want %d", sum, want)
	}
}

func TestBank(t *testing.T) {
	hegel.Run(t, &BankTest{})
	hegel.RunConcurrent(t, &BankTest{})
}
