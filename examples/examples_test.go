package examples_test

import (
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

func TestMain(m *testing.M) { gotest.Main(m) }

func TestTheREADMEShowsARealFailure(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	shown := regexp.MustCompile("(?s)```text\r?\n(--- FAIL: TestSet.*?)```").FindSubmatch(readme)
	if shown == nil {
		t.Fatal("the README has no output of TestSet")
	}
	got := gotest.Build(t, "set", "-tags=bugs").Run("TestSet", "-hegel.seed=1").Fails().Output
	got = regexp.MustCompile(`:\d+`).ReplaceAllStringFunc(got, func(line string) string {
		n, _ := strconv.Atoi(line[1:])
		return ":" + strconv.Itoa(n-2) // the README leaves out the build tag
	})
	if want := gotest.Normalize(string(shown[1])); !strings.Contains(gotest.Normalize(got), want) {
		t.Errorf("the README shows:\n%s\nbut the test prints:\n%s", want, got)
	}
}

func TestTheQueueFailsAtItsFirstWrap(t *testing.T) {
	queue := gotest.Build(t, "queue", "-tags=bugs")
	for _, test := range []string{"TestQueue", "TestQueueWraps"} {
		queue.Run(test, "-hegel.seed=1").Fails("Pop disagrees with the model", "QueueTest{Cap: 2}", "5  Pop()").Lacks("6  P")
	}
}

func TestTheCounterRaces(t *testing.T) {
	if min(runtime.GOMAXPROCS(0), runtime.NumCPU()) < 2 {
		t.Skip("stress needs two processors")
	}
	// The search stops at the first failure, so the budget is only a margin.
	gotest.Build(t, "counter", "-tags=bugs").Run("TestCounterRaces", "-hegel.budget=5m").Fails("the model", "worker 1")
}
