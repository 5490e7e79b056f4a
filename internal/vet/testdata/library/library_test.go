package library_test

import (
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/vet/testdata/library"
)

func (*stack) Rule_Pop() {}

func TestRun(t *testing.T) { hegel.Run(t, &stack{}) } // want "Invariant_Count returns"

type stack struct {
	library.Guards
	library.Counted
}
