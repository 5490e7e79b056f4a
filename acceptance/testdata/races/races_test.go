package races

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

type unlocked struct{ n int }

func (m *unlocked) Rule_Incr() { m.n++ }

func TestUnlocked(t *testing.T) { hegel.RunConcurrent(t, &unlocked{}, hegel.Cases(10)) }

// A busy machine uses all that could order its workers, on both sides of its count.
type busy struct {
	locked bool
	mu     sync.Mutex
	n      int
	Items  hegel.Pool[int]
}

func (m *busy) Setup() { m.Items.Add(0) }

func (m *busy) Rule_Incr(t *hegel.T, ctx context.Context) {
	m.bustle(t, ctx)
	if m.locked {
		m.mu.Lock()
		defer m.mu.Unlock()
	}
	m.n++
	m.bustle(t, ctx)
}

func (m *busy) Rule_Skip(t *hegel.T) { t.Assume(false) }

func (m *busy) bustle(t *hegel.T, ctx context.Context) {
	t.Helper()
	t.Log("bustling", ctx.Err(), t.Context().Err(), t.Failed())
	t.Cleanup(func() {})
	m.Items.Add(hegel.Draw(t, gen.Range(0, 9)) + m.Items.Draw(t))
}

func TestBusy(t *testing.T) { hegel.RunConcurrent(t, &busy{}, hegel.Cases(10)) }

func TestBusyLocked(t *testing.T) {
	hegel.RunConcurrent(t, &busy{locked: true}, hegel.Cases(10), hegel.Steps(20), hegel.MaxConcurrency(5))
}

// A latecomer's hung calls come back, and use their T, while hegel is reporting them.
type latecomer struct {
	calls atomic.Int32
	Items hegel.Pool[int]
}

func (m *latecomer) Rule_Wait(t *hegel.T, text []byte) []byte {
	if m.calls.Add(1) > 3 {
		<-t.Context().Done()
	}
	t.Log("back")
	t.Cleanup(func() {})
	m.Items.Add(hegel.Draw(t, gen.Range(0, 9)))
	return text
}

func TestLatecomer(t *testing.T) {
	hegel.RunConcurrent(t, &latecomer{}, hegel.MinConcurrency(3), hegel.Timeout(200*time.Millisecond))
}
