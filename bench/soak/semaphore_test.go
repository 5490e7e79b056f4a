package soak

import (
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

type permits struct{ held, size int64 }

func (p *permits) Ready_Acquire(n int64) bool { return p.held+n <= p.size }
func (p *permits) Pre_Release(n int64) bool   { return n <= p.held }
func (p *permits) Acquire(n int64)            { p.held += n }
func (p *permits) Release(n int64)            { p.held -= n }

func (p *permits) TryAcquire(n int64) bool {
	if !p.Ready_Acquire(n) {
		return false
	}
	p.Acquire(n)
	return true
}

// Acquire waits for one permit at a time: a heavier waiter would hold back lighter calls that fit,
// and a count does not describe that.
func (p *permits) Gen_Acquire() int64              { return 1 }
func (p *permits) Gen_TryAcquire(t *hegel.T) int64 { return hegel.Draw(t, gen.Range[int64](1, 3)) }
func (p *permits) Gen_Release(t *hegel.T) int64    { return hegel.Draw(t, gen.Range[int64](1, 3)) }

type semaphoreMachine struct {
	Size      int64               `hegel:"min=1,max=6"`
	Semaphore *semaphore.Weighted `hegel:"sut"`
	Model     permits             `hegel:"model"`
}

func (m *semaphoreMachine) Setup() {
	m.Semaphore, m.Model.size = semaphore.NewWeighted(m.Size), m.Size
}

// There is no model-free twin: Acquire blocks and Release panics unless a model plans them.
func TestSemaphore(t *testing.T) { soak(t, &semaphoreMachine{}, nil) }
