package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

// asCommand makes the test binary act as the command, and so as its own wrapper.
const asCommand = "HEGEL_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	gotest.Main(m)
}

// The first of these runs on a machine builds the standard library, as does the
// first with -race.
func TestTestCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the standard library")
	}
	const app = "-C testdata/plain/app "
	for _, c := range []struct {
		name, args   string
		status       int
		want, reject string
	}{
		{"scheduler", "./testdata/scheduled", 0, "ok", "not instrumented"},
		{"scheduler with coverage", "-cover -run=Story|LockOrder ./testdata/scheduled", 0, "coverage:", "not instrumented"},
		{"invents no race", "-race -short ./testdata/scheduled", 0, "ok", "DATA RACE"},
		{"machines", "./testdata/machines", 0, "ok", "not instrumented"},
		{"machines invent no race", "-race -short -cpu=1 ./testdata/machines", 0, "ok", "DATA RACE"},
		{"machines hide no race", "-race -run=Machine ./testdata/racy", 1, "preempted at racy_machine_test.go", "internal/sched.(*task)"},
		{"hides no race", "-race -skip=Machine ./testdata/racy", 1, "racy_test.go:12", "internal/sched.(*task)"},
		{"names what it cannot instrument", app, 0, "example.com/app/odd is not instrumented", "example.com/old is not"},
		{"narrows", app + "-instrument example.com/old,. .", 0, "ok", "not instrumented"},
		{"covers", app + "-cover", 0, "100.0%", "example.com/app is not"},
		{"keeps the user's gcflags", app + "-gcflags -m", 0, "can inline", "example.com/app is not"},
		{"passes on flags, lines and status", app + "-count 1 . -fail wanted", 1, "app_test.go:21: wanted", "hegel: exit"},
		{"refuses an empty selection", app + "-instrument=sync", 2, "matches none", "ok"},
		{"refuses another wrapper", "-toolexec=echo", 2, "-toolexec cannot be set", "ok"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cmd := exec.Command(os.Args[0], strings.Fields("test "+c.args)...)
			cmd.Env = append(os.Environ(), asCommand+"=1")
			out, _ := cmd.CombinedOutput()
			if strings.Contains(string(out), "-race requires cgo") || strings.Contains(string(out), "-race is not supported") {
				t.Skipf("%s", out)
			}
			if cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(out), c.want) || strings.Contains(string(out), c.reject) {
				t.Errorf("want status %d and %q without %q, got %v:\n%s", c.status, c.want, c.reject, cmd.ProcessState, out)
			}
		})
	}
}
