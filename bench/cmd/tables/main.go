// Command tables measures hegel beside its peers and prints Markdown tables.
//
//	go run ./cmd/tables                        # every table
//	go run ./cmd/tables -tool hegel bugs       # hegel alone on the planted bugs
//	go run ./cmd/tables -subject 'avl|lru' -seeds 100 bugs
//	go run ./cmd/tables -svg calls.svg bugs
//
// To add a table, write a function like printBugs and list it in sections.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/hegel/hegel/bench/bugs/standalone"
)

var sections = map[string]func(io.Writer, settings) error{
	"bugs":      printBugs,
	"challenge": printChallenge,
	"cost":      printCost,
	"races":     printRaces,
}

type settings struct {
	set, tool, subject regexp.Regexp
	seeds              int // 0 leaves it to the table
	firstSeed          uint64
	timing             time.Duration
	svg                string
}

func main() {
	log.SetFlags(0)
	standalone.Init()
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal("tables: ", err)
	}
}

func run(w io.Writer, args []string) error {
	known := slices.Sorted(maps.Keys(sections))
	var s settings
	all := regexp.MustCompile("")
	flags := flag.NewFlagSet(fmt.Sprint("tables [flags] ", known), flag.ExitOnError)
	flags.TextVar(&s.set, "set", all, "measure the sets of planted bugs that match this `regexp`")
	flags.TextVar(&s.tool, "tool", all, "measure the tools that match this `regexp`")
	flags.TextVar(&s.subject, "subject", all, "measure the subjects, shapes and problems that match this `regexp`")
	flags.IntVar(&s.seeds, "seeds", 0, "seeds per subject (default 20 for bugs, 100 for the challenge, 5 for races)")
	flags.Uint64Var(&s.firstSeed, "first", 1, "the first `seed`")
	flags.DurationVar(&s.timing, "time", 300*time.Millisecond, "time to spend on each cost")
	flags.StringVar(&s.svg, "svg", "", "write a chart of calls to the first failure to this `file`")
	_ = flags.Parse(args) // exits on an error

	if s.seeds < 0 {
		return fmt.Errorf("-seeds is %d: give a positive number", s.seeds)
	}
	names := flags.Args()
	for _, name := range names {
		if sections[name] == nil {
			return fmt.Errorf("no table %q: choose from %v, and put flags first", name, known)
		}
	}
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if err := sections[name](w, s); err != nil {
			return err
		}
	}
	return nil
}
