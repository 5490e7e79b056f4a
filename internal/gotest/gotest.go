// Package gotest runs fixture packages as go test does, in processes of their own, so that tests
// can see what a user sees: flags, exit codes, logs and saved files.
//
// A package that uses it calls [Main] from its TestMain.
package gotest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	binaries string   // the folder that Main removes
	builds   sync.Map // of func() (string, error), by package and flags
)

// Main runs the tests without the caller's HEGEL_* variables, and then removes what they built.
func Main(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "HEGEL_") {
			os.Unsetenv(name)
		}
	}
	var err error
	if binaries, err = os.MkdirTemp("", "gotest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	moveUserCache(binaries)
	m.Run()
}

// moveUserCache keeps the crashes of fixtures out of the user's cache, where Go's own stays.
func moveUserCache(dir string) {
	names := []string{"GOCACHE", "GOPATH", "GOENV"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		panic(err)
	}
	for i, value := range strings.SplitN(string(out), "\n", len(names)) {
		os.Setenv(names[i], strings.TrimSpace(value))
	}
	os.Setenv(CacheVariable, dir)
}

// CacheVariable is the variable on which [os.UserCacheDir] depends.
var CacheVariable = cmp.Or(map[string]string{"windows": "LocalAppData", "darwin": "HOME"}[runtime.GOOS], "XDG_CACHE_HOME")

// A Package is a compiled fixture, and the place where it runs.
type Package struct {
	Binary string
	Dir    string   // its working directory, empty at first, where it saves failures
	Env    []string // more variables, as NAME=value

	t testing.TB
}

// Build compiles the tests of the package in dir, such as "testdata/counter", with build flags such
// as "-race". The compiler runs once for all callers, and each gets a new working directory.
func Build(t testing.TB, dir string, flags ...string) *Package {
	t.Helper()
	if binaries == "" {
		t.Fatal("call gotest.Main from TestMain")
	}
	build, _ := builds.LoadOrStore(fmt.Sprint(dir, flags), sync.OnceValues(func() (string, error) { return compile(dir, flags) }))
	binary, err := build.(func() (string, error))()
	if err != nil && slices.Contains(flags, "-race") && strings.Contains(err.Error(), "cgo") {
		t.Skip("the race detector is not available: ", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return &Package{Binary: binary, Dir: t.TempDir(), t: t}
}

func compile(dir string, flags []string) (string, error) {
	// Reading the folder tells go test that a change to the fixture voids its cached result.
	if _, err := os.ReadDir(dir); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(binaries, "")
	if err != nil {
		return "", err
	}
	binary := filepath.Join(folder, "fixture.test.exe") // Windows needs the suffix, and others allow it
	cmd := exec.Command("go", slices.Concat([]string{"test", "-c", "-vet=off", "-ldflags=-w", "-o", binary}, flags)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", dir, err, out)
	}
	return binary, nil
}

// Run runs the top-level test of the given name. Flags are those of a test binary:
// "-test.v", "-test.timeout=2s", "-hegel.seed=1".
func (p *Package) Run(test string, flags ...string) Result {
	p.t.Helper()
	return p.Exec(p.Binary, slices.Concat([]string{"-test.run=^" + test + "$", "-test.timeout=2m"}, flags)...)
}

// Exec runs any program in the package's directory and environment.
func (p *Package) Exec(program string, args ...string) Result {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), p.Env...)
	out, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		p.t.Errorf("running %s: %v", program, err)
	}
	return Result{Output: string(out), Code: cmd.ProcessState.ExitCode(), t: p.t}
}

// Saved returns the paths of all files in the folders of saved failures.
func (p *Package) Saved() []string {
	p.t.Helper()
	var paths []string
	err := filepath.WalkDir(filepath.Join(p.Dir, "testdata", "hegel"), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		p.t.Fatal(err)
	}
	return paths
}
