package vet_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/vet"
	"github.com/hegel/hegel/internal/vet/testdata/refused"
	"github.com/hegel/hegel/internal/vet/testdata/sound"
)

func TestAnalyzer(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]string{}
	for _, result := range analysistest.Run(t, root, vet.Analyzer, "./internal/vet/testdata/refused",
		"./internal/vet/testdata/sound", "./internal/vet/testdata/unseen", "./internal/vet/testdata/library") {
		for _, d := range result.Action.Diagnostics {
			name := result.Action.Package.Name
			found[name] = append(found[name], d.Message)
		}
	}

	t.Run("a run refuses the same, in the same words", func(t *testing.T) {
		var said []string
		for i, err := range refused.Runs() {
			usage, ok := errors.AsType[*hegel.UsageError](err)
			if !ok {
				t.Fatalf("run %d: got %v, want a usage error", i, err)
			}
			_, problems, _ := strings.Cut(strings.TrimPrefix(usage.Error(), "hegel:"), ":")
			for problem := range strings.SplitSeq(strings.TrimPrefix(problems, "\n  -"), "\n  -") {
				said = append(said, strings.TrimSpace(problem))
			}
		}
		for _, problem := range said {
			if !slices.Contains(found["refused"], problem) {
				t.Errorf("only a run says: %s", problem)
			}
		}
		for _, problem := range found["refused"] {
			if !slices.Contains(said, problem) {
				t.Errorf("only the analyzer says: %s", problem)
			}
		}
	})

	t.Run("a run accepts the same", func(t *testing.T) {
		for i, err := range sound.Runs() {
			if err != nil {
				t.Errorf("run %d: %v", i, err)
			}
		}
	})
}

func TestCommand(t *testing.T) {
	tool := filepath.Join(t.TempDir(), "tool.exe")
	if out, err := exec.Command("go", "build", "-o", tool, "../../cmd/hegel").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, c := range []struct {
		pkg, want string
		status    int
	}{
		{"./testdata/sound", "", 0},
		{"./testdata/library", "library_test.go:12:43: Invariant_Count returns (int)", 1},
		{"./testdata/absent", "absent", 1},
	} {
		cmd := exec.Command(tool, "vet", c.pkg)
		out, _ := cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != c.status || !strings.Contains(string(out), c.want) || c.want == "" && len(out) > 0 {
			t.Errorf("%s: got status %d and %q, want %d and %q", c.pkg, status, out, c.status, c.want)
		}
	}
}
