package acceptance_test

import (
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

// suite returns the fixture whose tests most of these run, in a directory of its own.
func suite(t *testing.T, env ...string) *gotest.Package {
	t.Helper()
	p := gotest.Build(t, "testdata/suite")
	p.Env = env
	return p
}

func TestFlagsBeatVariablesWhichBeatOptions(t *testing.T) {
	t.Parallel()
	suite(t).Run("TestOptions").Passes("ran 40 cases of up to 4 steps").Lacks("hegel")

	p := suite(t, "HEGEL_CASES=30", "HEGEL_STEPS=3", "HEGEL_SEED=33", "HEGEL_BUDGET=3h", "HEGEL_V=1")
	p.Run("TestOptions").Passes("ran 30 cases of up to 3 steps", "seed 33", "budget 3h")
	p.Run("TestOptions", "-hegel.cases=20", "-hegel.steps=2", "-hegel.seed=0", "-hegel.budget=2h").
		Passes("ran 20 cases of up to 2 steps", "seed 0", "budget 2h")
	p.Run("TestOptions", "-hegel.v=false").Passes().Lacks("seed")
}

func TestBadFlagsAndVariablesAreNamed(t *testing.T) {
	t.Parallel()
	suite(t, "HEGEL_CASES=many", "HEGEL_V=loud").Run("TestOptions", "-hegel.steps=0", "-hegel.budget=5").
		Fails("HEGEL_CASES=many", "HEGEL_V=loud", "-hegel.steps=0", "at least 1", "-hegel.budget=5", "ran 0 cases")
	suite(t, "HEGEL_CASES= 5\r", "HEGEL_STEPS=").Run("TestOptions").Passes("ran 5 cases of up to 4 steps")
}

func TestDefaultsObeyShort(t *testing.T) {
	t.Parallel()
	p := suite(t)
	p.Run("TestDefaults", "-hegel.v").Passes("steps 50", "timeout 30s", "cases at least 100, budget 200ms")
	p.Run("TestDefaults", "-hegel.v", "-test.short").Passes("cases at least 20, budget 40ms")
	p.Run("TestConcurrentDefaults", "-hegel.v", "-test.short").Passes("cases at least 20, budget 200ms", "workers 1 to 3")
	p.Run("TestOptions", "-test.short").Passes("ran 40 cases")
}

func TestVerbosePrintsTheRegistry(t *testing.T) {
	t.Parallel()
	out := suite(t).Run("TestOptions", "-hegel.v").Passes("Sampled", "seed 1, steps 4", "40 cases").Output
	expectText(t, lineWith(t, out, "Step("), "work", "3")
	expectText(t, lineWith(t, out, "EveryStep"), "always")
}

func TestCheckUsesNoStoreFlagsOrVariables(t *testing.T) {
	t.Parallel()
	p := suite(t, "HEGEL_STEPS=1", "HEGEL_REPLAY=junk")
	p.Run("TestCheck", "-hegel.cases=0").Passes("lost an item").Lacks("saved", "replay")
	expectSaved(t, p, 0)
}

func TestUsageErrorEndsTheTest(t *testing.T) {
	t.Parallel()
	p := suite(t)
	p.Run("TestMisuse").Fails("suite_test.go:", "no rules").Lacks("went on")
	p.Run("TestSetenvInParallel").Fails("cannot test", "Setenv", "Parallel")
	expectSaved(t, p, 0)
}

func TestRunsEndBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	const timeout = "-test.timeout=5s"
	p := suite(t)
	var runs sync.WaitGroup // they only sleep, so need not wait their turns
	runs.Go(func() { p.Run("TestEndlessSearch", timeout).Passes("deadline is near") })
	runs.Go(func() { p.Run("TestEndlessCase", timeout).Passes("deadline is near") })
	runs.Go(func() { p.Run("TestEndlessShrink", timeout).Fails("shrinking stopped early", "saved:", "replay:") })
	runs.Wait()
}

func goCommand(args ...string) (string, error) {
	out, err := exec.Command("go", args...).CombinedOutput()
	return string(out), err
}

func TestOtherProgramsGetNoFlags(t *testing.T) {
	t.Parallel()
	out, err := goCommand("run", "-ldflags=-w", "./testdata/program")
	if err != nil {
		t.Error(err)
	}
	expectText(t, out, "main.go:", "property(5)")
	expectNoText(t, out, "flag ")
}

func TestConcurrencyBoundsOnRunDoNotCompile(t *testing.T) {
	t.Parallel()
	out, _ := goCommand("build", "./testdata/mistyped")
	expectText(t, out, "cannot use hegel.MaxConcurrency(2)", "cannot use hegel.MinConcurrency(2)")
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	const module = "github.com/hegel/hegel"
	for pkg, unwanted := range map[string][]string{
		"..":        {"golang.org/x/tools", module + "/cmd", module + "/bench"},
		"../gen":    {module + "\n"},
		"../engine": {module + "\n", "\ntesting\n"},
		"../shrink": {module + "\n", "\ntesting\n"},
		"../report": {module + "\n"},
	} {
		out, err := goCommand("list", "-deps", pkg)
		if err != nil {
			t.Fatal(err, out)
		}
		for _, dependency := range unwanted {
			if strings.Contains(strings.TrimSuffix(out, module+"\n"), dependency) {
				t.Errorf("%s depends on %s", pkg, strings.TrimSpace(dependency))
			}
		}
	}
}

func TestLockedCounterPassesAndUnlockedFails(t *testing.T) {
	t.Parallel()
	p := suite(t)
	p.Run("TestLockedCounter").Passes()
	p.Run("TestUnlockedCounter").Fails("Exact", "Increment()")
}
