package cost

import (
	"sync/atomic"

	"github.com/hegel/hegel"
)

type rounds struct {
	Calls *atomic.Int64 `hegel:"shared"`
}

func (m *rounds) Rule_A(_, _ int) { m.Calls.Add(1) }
func (m *rounds) Rule_B(_, _ int) { m.Calls.Add(1) }

func checkRounds(m *meter, seed uint64) error {
	const callsPerRound = 7 // three workers of 0 to 5 calls
	var calls atomic.Int64
	err := hegel.CheckConcurrent(&rounds{&calls}, hegel.Seed(seed), hegel.Cases(batchCalls/hegelSteps/callsPerRound))
	m.calls += int(calls.Load())
	return err
}
