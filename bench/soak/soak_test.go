package soak

import (
	"testing"

	"github.com/hegel/hegel"
)

// soak runs a machine sequentially and concurrently, and its model-free twin if it has one.
func soak(t *testing.T, modelled, modelFree any) {
	t.Parallel()
	t.Run("sequential", func(t *testing.T) {
		t.Parallel()
		hegel.Run(t, modelled)
	})
	t.Run("concurrent", func(t *testing.T) {
		t.Parallel()
		hegel.RunConcurrent(t, modelled)
	})
	if modelFree != nil {
		t.Run("model-free", func(t *testing.T) {
			t.Parallel()
			hegel.RunConcurrent(t, modelFree)
		})
	}
}
