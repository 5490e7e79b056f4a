// Package instrument runs go test so that hegel's scheduler can control the code
// under test. Test starts go with this program as its -toolexec wrapper, and Tool
// is that wrapper: it hands the compiler patched copies of the standard library
// (package stdlib) and rewritten copies of the user's code (package rewrite).
// The copies live in go's work directory; no source is written to.
//
// The build cache stays sound and warm through two keys. The patches are part of
// the compiler's identity. The rewriter is named in a compiler flag that only
// the rewritten packages get, so nothing but a new patch rebuilds the standard
// library.
package instrument

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/hegel/hegel/internal/instrument/stdlib"
)

// ToolCommand is the subcommand of this program that must call Tool.
const ToolCommand = "toolexec"

// Test runs go test with the given arguments. If go fails, the error is an
// *exec.ExitError and go has said why.
func Test(args []string) error {
	line, err := parseCommandLine(args)
	if err != nil {
		return err
	}
	env, err := line.output("env", "GOVERSION", "GOFLAGS")
	if err != nil {
		return err
	}
	goVersion, goFlags, _ := strings.Cut(string(env), "\n")
	if err := checkVersion(strings.Fields(goVersion)[0]); err != nil {
		return err
	}
	if err := line.inherit(strings.Fields(goFlags)); err != nil {
		return err
	}
	selected, err := line.selection()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	quote := `"`
	if strings.Contains(self, quote) {
		quote = "'"
	}
	toolexec := "-toolexec=" + quote + self + quote + " " + ToolCommand
	gcflags := line.markedGCFlags(fmt.Sprintf("%s%.12x", marker, sha256.Sum256(program)), selected)
	return runToEnd(command("go", slices.Concat([]string{"test"}, line.chdir, []string{toolexec}, gcflags, line.rest)...))
}

func checkVersion(goVersion string) error {
	if err := stdlib.Check(goVersion); err != nil {
		return err
	}
	// Only a release's own go/types is sure to read its code and export data.
	if version.Lang(goVersion) != version.Lang(runtime.Version()) {
		return fmt.Errorf("this command was built with %s but the tests use %s: run it as go tool hegel", runtime.Version(), goVersion)
	}
	return nil
}

// runToEnd runs cmd and passes on the signals that would otherwise orphan it.
func runToEnd(cmd *exec.Cmd) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // It may have ended already.
		}
	}()
	return cmd.Wait()
}

// output runs a go subcommand in the directory of the tests.
func (l *commandLine) output(subcommand string, args ...string) ([]byte, error) {
	out, err := exec.Command("go", slices.Concat([]string{subcommand}, l.chdir, args)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("go %s: %s", subcommand, strings.TrimSpace(string(exit.Stderr)))
	}
	return out, err
}
