package stdlib

import (
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func sources(t *testing.T, pkg string) map[string]string {
	t.Helper()
	list, err := exec.Command("go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, pkg).Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for name := range strings.Lines(strings.TrimSpace(string(list))) {
		text, err := os.ReadFile(strings.TrimSpace(name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	return files
}

func TestPatchesApplyAndKeepLines(t *testing.T) {
	for pkg := range patches {
		before := sources(t, pkg)
		changed, err := Apply(runtime.Version(), pkg, before)
		if err != nil || len(changed) == 0 {
			t.Errorf("%s: %d files changed: %v", pkg, len(changed), err)
		}
		for name, text := range changed {
			if _, err := parser.ParseFile(token.NewFileSet(), name, text, 0); err != nil {
				t.Error(err)
			}
			if old, ok := before[name]; ok && strings.Count(old, "\n") != strings.Count(text, "\n") {
				t.Errorf("the lines of %s moved", name)
			}
		}
	}
}

func TestUnknownSourcesAreRefused(t *testing.T) {
	_, err := Apply(runtime.Version(), "sync", map[string]string{"mutex.go": "package sync"})
	if err == nil || !strings.Contains(err.Error(), "cannot patch sync") {
		t.Errorf("got %v", err)
	}
}

func TestCheck(t *testing.T) {
	for goVersion, known := range map[string]bool{
		"go1.26.0": true, "go1.27.3": true, "go1.26.1-X:nodwarf5": true,
		"go1.25.9": false, "go1.28rc1": false, "devel": false, "": false,
	} {
		if err := Check(goVersion); (err == nil) != known {
			t.Errorf("Check(%q) = %v", goVersion, err)
		}
	}
}
