package acceptance_test

import (
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

func TestGoldenReports(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Invariant", "Panic", "Fatal", "Pool", "Property", "Usage"} {
		t.Run(name, func(t *testing.T) {
			out := gotest.Build(t, "testdata/reports").Run("Test" + name).Fails().Output
			gotest.Golden(t, "testdata/reports/"+name+".golden", out)
		})
	}
}
