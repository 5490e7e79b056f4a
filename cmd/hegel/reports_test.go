package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

const failingMachines = "testdata/reports"

// instrumented returns the fixture as this command builds it, and as go does, in one folder.
func instrumented(t *testing.T) (scheduled, plain *gotest.Package) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds the standard library")
	}
	plain = gotest.Build(t, failingMachines)
	scheduled = new(*plain)
	scheduled.Binary = filepath.Join(t.TempDir(), "scheduled.test.exe")
	cmd := exec.Command(os.Args[0], "test", "-c", "-o", scheduled.Binary, "./"+failingMachines)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	scheduled.Env = []string{"GOMAXPROCS=1"}
	return scheduled, plain
}

var (
	timeline = regexp.MustCompile(`timeline-\d+`)
	story    = `(?s)schedule:.*?\n\s*\n`
)

func TestScheduledFailures(t *testing.T) {
	scheduled, plain := instrumented(t)
	tests := []string{"TestLostUpdate", "TestLockOrder", "TestMapRace", "TestLostWakeUp", "TestLostWakeUpBesideATicker", "TestPanicOnItsOwnGoroutine"}

	// The golden reports are of saved failures, which do not change with the way that cases are invented.
	stored := *scheduled
	stored.Dir = t.TempDir()
	if err := os.CopyFS(filepath.Join(stored.Dir, "testdata", "hegel"), os.DirFS("testdata/saved")); err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		gotest.Golden(t, filepath.Join("testdata", "golden", test+".txt"), timeline.ReplaceAllString(stored.Run(test).Output, "timeline-N"))
	}

	for _, test := range tests {
		found := scheduled.Run(test).Fails("replay:", "go tool hegel test -run").Lacks("one processor", "evidence:")
		scheduled.Run(test).Fails("a saved failure", found.Find(story))

		const replays = 10
		replayed := scheduled.Run(test, found.Find(`-hegel\.replay=[\w-]+`), "-test.count=10").Fails().Lacks("evidence:")
		if n := strings.Count(replayed.Output, found.Find(story)); n != replays {
			t.Errorf("%s: %d of %d replays told the same story:\n%s", test, n, replays, replayed.Output)
		}
	}

	token := scheduled.Run("TestLostUpdate").Find(`-hegel\.replay=[\w-]+`)
	if out := scheduled.Run("TestLostUpdate", token, "-test.count=1000").Output; strings.Count(out, "preempted at") != 1000 {
		t.Errorf("%d of 1000 replays failed", strings.Count(out, "preempted at"))
	}
	if out := plain.Run("TestLostUpdate", "-test.v").Output; !strings.Contains(out, "it runs as a stress test here") {
		t.Errorf("plain go test does not say that it cannot follow the schedule:\n%s", out)
	}
	scheduled.Run("TestCrash").Exits(3)
	scheduled.Run("TestCrash").Exits(3, "an earlier run died during this case", "Enter()").Lacks("again and again")
	scheduled.Run("TestScript").Fails("(replayed)", "preempted at").Lacks("evidence:")
}
