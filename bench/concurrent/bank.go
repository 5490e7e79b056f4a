package concurrent

import "sync"

const accounts = 3

// A Bank moves money between accounts, whose numbers wrap around.
type Bank interface {
	Transfer(from, to uint8)
	Balance(account uint8) int
}

type bankModel struct{ balances [accounts]int }

func (m *bankModel) Transfer(from, to uint8)   { m.balances[from%accounts]--; m.balances[to%accounts]++ }
func (m *bankModel) Balance(account uint8) int { return m.balances[account%accounts] }

func (m bankModel) clone() bankModel       { return m }
func (m bankModel) equal(o bankModel) bool { return m == o }

var banks = family[Bank, bankModel]{ops: []op[Bank]{
	func(b Bank, k, v int) result { b.Transfer(uint8(k), uint8(v)); return result{} },
	func(b Bank, k, _ int) result { return result{n: b.Balance(uint8(k))} },
}}

// vault has a lock per account.
type vault struct {
	locks [accounts]sync.Mutex
	bankModel
}

func (v *vault) Balance(account uint8) int {
	v.locks[account%accounts].Lock()
	defer v.locks[account%accounts].Unlock()
	return v.bankModel.Balance(account)
}

// move takes the lower lock first, unless told to reverse them.
func (v *vault) move(from, to uint8, reverse bool) {
	first, second := min(from, to), max(from, to)
	if first == second {
		return
	}
	if reverse {
		first, second = second, first
	}
	v.locks[first].Lock()
	defer v.locks[first].Unlock()
	v.locks[second].Lock()
	defer v.locks[second].Unlock()
	v.Transfer(from, to)
}

// A bank with the bug locks the payer first.
type bank struct {
	bug bool
	vault
}

func (b *bank) Transfer(from, to uint8) {
	from, to = from%accounts, to%accounts
	b.move(from, to, b.bug && from > to)
}

// A ringBank with the bug locks clockwise. Any two transfers agree on the order, and three do not.
type ringBank struct {
	bug bool
	vault
}

func (b *ringBank) Transfer(from, to uint8) {
	from, to = from%accounts, to%accounts
	b.move(from, to, b.bug && max(from, to)-min(from, to) > 1)
}

// A ledger with the bug takes its read lock twice, which a waiting writer turns into a deadlock.
type ledger struct {
	bug bool
	mu  sync.RWMutex
	bankModel
}

func (l *ledger) Transfer(from, to uint8) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bankModel.Transfer(from, to)
}

func (l *ledger) Balance(account uint8) int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if l.bug {
		l.mu.RLock()
		defer l.mu.RUnlock()
	}
	return l.bankModel.Balance(account)
}
