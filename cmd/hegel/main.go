// Hegel runs tests under a controlled scheduler, and vets machines.
//
// Usage:
//
//	go tool hegel test [-instrument patterns] [go test flags] [packages]
//	go tool hegel vet [packages]
//
// The test command is go test with scheduling points built into the code under
// test, so that concurrent machines choose every interleaving from their seed.
// It instruments every package but the standard library, hegel and what only
// hegel uses. The -instrument flag narrows that to the packages that match its
// comma-separated patterns.
//
// The vet command reports, at their source lines, the mistakes in machines that a
// run would refuse or could not see.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/hegel/hegel/internal/instrument"
	"github.com/hegel/hegel/internal/vet"
)

const usage = `usage:
	go tool hegel test [-instrument patterns] [go test flags] [packages]
	go tool hegel vet [packages]`

func main() {
	vet.ServeGoVet()
	if len(os.Args) > 1 && os.Args[1] == "vet" {
		os.Exit(vet.Main(os.Args[2:]))
	}
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hegel:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	switch {
	case len(args) > 0 && args[0] == "test":
		return instrument.Test(args[1:])
	case len(args) > 1 && args[0] == instrument.ToolCommand:
		return instrument.Tool(args[1], args[2:])
	}
	return errors.New(usage)
}
