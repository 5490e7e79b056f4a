package tb

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hegel/hegel/engine"
)

// TempDir returns a new directory that is removed when the case ends.
func (t *T) TempDir() string {
	dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "hegel")
	t.must("TempDir", err)
	t.Cleanup(func() { t.must("TempDir cleanup", os.RemoveAll(dir)) })
	return dir
}

// ArtifactDir returns the test's artifact directory, which all cases share,
// or a temporary one if there is no test.
func (t *T) ArtifactDir() string {
	if test := t.scope.host.Test; test != nil {
		return test.ArtifactDir()
	}
	return t.TempDir()
}

// Setenv sets an environment variable until the case ends. It cannot be used in parallel tests.
func (t *T) Setenv(key, value string) {
	t.claimProcess("Setenv")
	old, had := os.LookupEnv(key)
	t.must("Setenv", os.Setenv(key, value))
	t.Cleanup(func() {
		if had {
			t.must("Setenv cleanup", os.Setenv(key, old))
		} else {
			t.must("Setenv cleanup", os.Unsetenv(key))
		}
	})
}

// Chdir changes the working directory until the case ends. It cannot be used in parallel tests.
func (t *T) Chdir(dir string) {
	t.claimProcess("Chdir")
	old, err := os.Getwd()
	t.must("Chdir", err)
	dir, err = filepath.Abs(dir)
	t.must("Chdir", err)
	t.must("Chdir", os.Chdir(dir))
	t.Cleanup(func() { t.must("Chdir cleanup", os.Chdir(old)) })
	t.Setenv("PWD", dir)
}

// claimProcess refuses a change to the whole process if other cases or tests could see it.
func (t *T) claimProcess(method string) {
	host := t.scope.host
	if host.Parallel {
		t.fatal(engine.Misuse, method+" changes the whole process, so it cannot be used with hegel.Parallel")
	}
	if host.Test == nil {
		return
	}
	// Only package testing knows whether the test is parallel, and it tells by panicking.
	host.exclusive.Do(func() {
		defer func() { host.refusal = recover() }()
		host.Test.Setenv("PATH", os.Getenv("PATH"))
	})
	if host.refusal != nil {
		t.fatal(engine.Misuse, fmt.Sprintf("%s: %v", method, host.refusal))
	}
}

func (t *T) must(what string, err error) {
	if err != nil {
		t.Fatalf("%s: %v", what, err)
	}
}
