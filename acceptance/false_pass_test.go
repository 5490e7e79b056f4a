package acceptance_test

import (
	"errors"
	"testing"

	"github.com/hegel/hegel"
)

type countsToThree struct{ n *int }

func (m *countsToThree) Rule_Count() {
	if *m.n++; *m.n == 3 {
		panic("three")
	}
}

func TestPrototypeFailsAlikeAfterItsFailureWasConfirmed(t *testing.T) {
	prototype := &countsToThree{n: new(int)}
	for run := range 3 {
		if f, ok := errors.AsType[*hegel.Failure](hegel.Check(prototype, hegel.Cases(20))); !ok || len(f.Steps) != 3 {
			t.Fatalf("run %d: got %v", run, f)
		}
	}
}
