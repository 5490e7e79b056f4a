package counter_test

import (
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/counter"
)

type Model int

func (m *Model) Get() int { return int(*m) }
func (m *Model) Incr()    { *m++ }
func (m *Model) Decr()    { *m-- }
func (m *Model) Reset()   { *m = 0 }

type CounterTest[C any] struct {
	Real  C     `hegel:"sut"`
	Model Model `hegel:"model"`
}

func TestCounter(t *testing.T) { hegel.Run(t, &CounterTest[counter.Counter]{}) }

func TestLocked(t *testing.T) {
	hegel.Run(t, &CounterTest[counter.Locked]{})
	hegel.RunConcurrent(t, &CounterTest[counter.Locked]{}, hegel.MaxConcurrency(4))
}

type NoModel struct {
	Real counter.Locked `hegel:"sut"`
}

func TestLockedAgainstItself(t *testing.T) { hegel.RunConcurrent(t, &NoModel{}) }
