package vet

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"
)

// Main runs go vet, with this program as its only tool, and returns the exit status.
// The arguments are go vet's flags and packages. The program must call [ServeGoVet].
func Main(args []string) int {
	self, err := os.Executable()
	if err == nil {
		cmd := exec.Command("go", append([]string{"vet", "-vettool=" + self}, args...)...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		err = cmd.Run()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hegel:", err)
		return 2
	}
	return 0
}

// ServeGoVet does what go vet asks and exits, if go vet started this program. Otherwise it returns.
func ServeGoVet() {
	args := os.Args[1:]
	if len(args) == 0 {
		return
	}
	noSubcommand := len(args) == 1 || strings.HasPrefix(args[0], "-")
	if last := args[len(args)-1]; noSubcommand && (last == "-V=full" || last == "-flags" || filepath.Base(last) == "vet.cfg") {
		unitchecker.Main(Analyzer)
	}
}
