// Package bank keeps accounts. Its test shows pools, preconditions, generators and groups.
package bank

import (
	"errors"
	"fmt"
	"sync"
)

// An ID names an account. The bank makes them.
type ID string

// ErrFunds is the error of a transfer that would overdraw an account.
var ErrFunds = errors.New("insufficient funds")

// A Bank is safe for concurrent use. The zero Bank has no accounts.
type Bank struct {
	mu       sync.Mutex
	balances map[ID]int
	opened   int
}

// Open opens an account.
func (b *Bank) Open(deposit int) ID {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.balances == nil {
		b.balances = map[ID]int{}
	}
	b.opened++
	id := ID(fmt.Sprint("account-", b.opened))
	b.balances[id] = deposit
	return id
}

// Balance returns what an account holds.
func (b *Bank) Balance(id ID) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.balances[id]
}

// Transfer moves money between accounts.
func (b *Bank) Transfer(from, to ID, amount int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if amount > b.balances[from] {
		return ErrFunds
	}
	b.balances[from] -= amount
	b.balances[to] += amount
	return nil
}

// Close closes an account, and returns what it held.
func (b *Bank) Close(id ID) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer delete(b.balances, id)
	return b.balances[id]
}
