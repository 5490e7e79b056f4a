package acceptance_test

import (
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

func TestStoredCasesFindTheirRunAmongSeveralOfOneMachine(t *testing.T) {
	p := gotest.Build(t, "testdata/repeated")
	token := p.Run("TestTwoPrototypes").Fails("negative").Find(`(-hegel\.replay=[\w-]+)`)
	p.Run("TestTwoPrototypes", token).Fails("replayed from a token").Lacks("stale", "no longer")
	p.Run("TestTwoPrototypes").Fails("a saved failure").Lacks("no longer")
}

func TestABenchmarkIsReplayedAsOne(t *testing.T) {
	gotest.Build(t, "testdata/repeated").Run("none", "-test.bench=Machine").Exits(1, "-bench '^BenchmarkMachine$'")
}

func TestAWrappedTestKeepsItsDeadline(t *testing.T) {
	t.Parallel()
	gotest.Build(t, "testdata/repeated").Run("TestWrapped", "-test.timeout=8s").Passes("deadline is near")
}

func TestAFailureAfterTheRunFailsTheTest(t *testing.T) {
	gotest.Build(t, "testdata/repeated").Run("TestLate").Fails("after its run had ended", "too late")
}

func TestManyRunsShareOneDeadline(t *testing.T) {
	t.Parallel()
	gotest.Build(t, "testdata/repeated").Run("TestManyBudgets", "-test.timeout=8s").Passes("deadline is near")
}

func TestFuzzAndReplayRefuseToTestNothing(t *testing.T) {
	p := gotest.Build(t, "testdata/repeated")
	p.Run("FuzzStuck").Fails("no rule ever completed")
	p.Run("TestEmptyReplay").Fails("the script tests nothing")
}
