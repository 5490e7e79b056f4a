package hegel_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/hegel/hegel"
)

type ownError struct{}

func (*ownError) Error() string { return "its own type" }

type returnsOwnError struct{}

func (returnsOwnError) Rule_Try(n uint8) *ownError {
	if n > 2 {
		return &ownError{}
	}
	return nil
}

func TestTrailingErrorOfAnyTypeFails(t *testing.T) {
	if err := hegel.Check(&returnsOwnError{}); err == nil || !strings.Contains(err.Error(), "Try(3)") || !strings.Contains(err.Error(), "its own type") {
		t.Errorf("got %v", err)
	}
}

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
