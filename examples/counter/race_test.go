//go:build bugs

package counter_test

import (
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/counter"
)

func TestCounterRaces(t *testing.T) { hegel.RunConcurrent(t, &CounterTest[counter.Counter]{}) }
