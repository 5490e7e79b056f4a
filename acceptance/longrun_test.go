package acceptance_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/gotest"
)

// interruptAt runs a test, interrupts it at the first line that holds cue, and returns all its output.
func interruptAt(t *testing.T, p *gotest.Package, cue, test string, flags ...string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	cmd := exec.CommandContext(t.Context(), p.Binary, append(flags, "-test.run=^"+test+"$", "-test.timeout=1m")...)
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Dir, cmd.Stderr = p.Dir, cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	sent := false
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		if out.WriteString(lines.Text() + "\n"); !sent && strings.Contains(lines.Text(), cue) {
			sent = cmd.Process.Signal(os.Interrupt) == nil
		}
	}
	if err := cmd.Wait(); err == nil || !sent {
		t.Fatalf("the test was not interrupted at %q:\n%s", cue, &out)
	}
	return out.String()
}

func TestALongSearchShowsProgress(t *testing.T) {
	t.Parallel()
	out := interruptAt(t, gotest.Build(t, "testdata/longrun"), "hegel: searching: ", "TestSound", "-test.v")
	expectText(t, out, " cases and ")
}

func TestAnInterruptedShrinkKeepsItsBest(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/longrun")
	out := interruptAt(t, p, "hegel: shrinking: down to ", "TestSluggish", "-test.v")
	expectText(t, out, "interrupted; the best so far", "Add panicked: too much", "shrinking stopped early", "saved:", "replay:")
	p.Run("TestSluggish").Fails("too much (a saved failure)").Lacks("died")
}

func TestTheDeadlineEndsAShrink(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/longrun")
	p.Run("TestSluggish", "-test.timeout=8s").Fails("too much", "shrinking stopped early", "saved:").Lacks("shrinking: ")
}

func TestAnInterruptedKeepGoingReportsWhatItHas(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/longrun")
	out := interruptAt(t, p, "ripe", "TestFaulty", "-hegel.keepgoing")
	expectText(t, out, "interrupted; the best so far", "One panicked", "saved:")
}

func TestKeepGoingReportsEachFailureOnce(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/longrun")
	for _, origin := range []string{"(case ", "(a saved failure)"} {
		out := p.Run("TestFaulty", "-hegel.keepgoing", "-hegel.cases=20000").Fails("One(101)", "Two(7)", "Two(9)").Output
		if strings.Count(out, origin) != 3 || strings.Count(out, "replay:") != 3 || len(p.Saved()) != 3 {
			t.Errorf("want three of %q, and three files in %v:\n%s", origin, p.Saved(), out)
		}
	}
}

type twiceWrong struct{}

func (twiceWrong) Rule_Divide(n uint8)  { _ = 1 / n }
func (twiceWrong) Rule_Index(i uint8)   { _ = make([]int, 200)[i] }
func (twiceWrong) Rule_Innocent(string) {}

func TestKeepGoingChainsTheFailuresOfCheck(t *testing.T) {
	for _, parallel := range []int{1, 3} {
		var rules []string
		for err := checkSeeded(&twiceWrong{}, hegel.KeepGoing(), hegel.Cases(2000), hegel.Parallel(parallel)); err != nil; err = errors.Unwrap(err) {
			rules = append(rules, expectFailure(t, err).Steps[0].Rule)
		}
		if slices.Sort(rules); !slices.Equal(rules, []string{"Divide", "Index"}) {
			t.Errorf("with Parallel(%d), failures of %v", parallel, rules)
		}
	}
}
