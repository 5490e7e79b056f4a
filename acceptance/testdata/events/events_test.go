package events

import (
	"testing"

	"github.com/hegel/hegel"
)

// A tap has two events in the Setup of every case, and one in its first step.
type tap struct{ drips int }

func (*tap) Setup(t *hegel.T) {
	t.Event("opened")
	t.Event("opened")
}

func (m *tap) Rule_Drip(t *hegel.T) {
	m.drips++
	t.Target(float64(min(m.drips, 3)))
	if m.drips == 1 {
		t.Event("first\ndrip")
	}
}

func (*tap) Rule_Gush(t *hegel.T) { t.Assume(false) }

func TestTap(t *testing.T) { hegel.Run(t, &tap{}, hegel.Cases(200)) }

func TestTapInParallel(t *testing.T) { hegel.Run(t, &tap{}, hegel.Cases(200), hegel.Parallel(4)) }

func TestEveryFourth(t *testing.T) {
	cases := 0
	hegel.ForAll(t, func(t *hegel.T) {
		if cases++; cases%4 == 0 {
			t.Event("fourth")
		}
	}, hegel.Cases(200))
}
