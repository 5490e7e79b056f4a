// Command scheduled measures the controlled scheduler, and fails if it misses a race or raises a
// false alarm. Run it from the bench module:
//
//	go run ./scheduled               # every section
//	go run ./scheduled races speed   # some
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A section prints its figures as Markdown.
type section struct {
	name  string
	print func(io.Writer) error
}

var sections = []section{
	{"races", func(w io.Writer) error { return printTest(w, "TestRaces") }},
	{"speed", func(w io.Writer) error { return printTest(w, "TestSpeed") }},
	{"haxmap", printHaxmap},
	{"libraries", printLibraries},
	{"rebuild", printRebuild},
	{"suites", printSuites},
}

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal("scheduled: ", err)
	}
}

func run(w io.Writer, names []string) error {
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no section %q: choose from %v", name, known)
		}
	}
	for _, s := range sections {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		fmt.Fprintf(w, "## %s\n\n", s.name)
		if err := s.print(w); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	return nil
}

var (
	plainTest     = []string{"test"}
	scheduledTest = []string{"tool", "hegel", "test"}
)

// goCommand runs go, and returns all that it wrote.
func goCommand(command []string, args ...string) (string, error) {
	args = slices.Concat(command, args)
	out, err := exec.Command("go", args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return string(out), err
}

// printTest prints the table that one of this package's tests makes when it is instrumented.
func printTest(w io.Writer, test string) error {
	out, err := goCommand(scheduledTest, "./scheduled", "-v", "-count=1", "-run=^"+test+"$", "-seeds=20")
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "|") {
			fmt.Fprint(w, line)
		}
	}
	return err
}
