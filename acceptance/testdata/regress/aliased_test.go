package regress

import (
	"testing"

	h "github.com/hegel/hegel"
)

func conforms(t *testing.T, machine any) { h.Run(t, machine) }

// This file cannot name the types of package foreign.
func TestAliased(t *testing.T) {
	h.Run(t, &idle{}, h.Cases(1))
	h.Run(t, &drawing{})
}
