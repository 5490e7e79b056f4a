package main

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func printHaxmap(w io.Writer) error {
	out, err := goCommand(scheduledTest, "./concurrent", "-v", "-count=1", "-cpu=1", "-run=^TestHaxmap")
	if err != nil {
		return err
	}
	_, report, found := strings.Cut(out[max(0, strings.LastIndex(out, "run ")):], "hegel: ")
	if !found {
		return fmt.Errorf("no report in:\n%s", out)
	}
	report, _, _ = strings.Cut(report, "--- ")
	fmt.Fprintf(w, "With one processor, through the module cache:\n\n```text\n%s```\n", report)
	return nil
}

var summary = regexp.MustCompile(`hegel: (\d+) cases and (\d+) steps in (\S+)`)

// printLibraries runs sound libraries against their models.
func printLibraries(w io.Writer) error {
	fmt.Fprintln(w, "| machine | schedules, all without alarm | a second | steps a second |\n|---|---|---|---|")
	for _, test := range []string{"TestLRU/concurrent", "TestLRU/model-free", "TestXsyncMap/concurrent", "TestSemaphore/concurrent"} {
		out, err := goCommand(scheduledTest, "./soak", "-v", "-count=1", "-run="+test, "-hegel.v", "-hegel.cases=100000")
		if err != nil {
			return err
		}
		match := summary.FindStringSubmatch(out)
		if match == nil || strings.Contains(out, "stress test") {
			return fmt.Errorf("%s was not scheduled to its end:\n%s", test, out)
		}
		cases, _ := strconv.ParseFloat(match[1], 64)
		steps, _ := strconv.ParseFloat(match[2], 64)
		took, _ := time.ParseDuration(match[3])
		fmt.Fprintf(w, "| %s | %.0f | %.0f | %.0f |\n", test, cases, cases/took.Seconds(), steps/took.Seconds())
	}
	return nil
}

// printSuites runs the libraries' own tests with scheduling points built in.
func printSuites(w io.Writer) error {
	fmt.Fprintln(w, "| short suite, instrumented | result |\n|---|---|")
	for _, pattern := range []string{
		"github.com/hashicorp/golang-lru/v2", "github.com/hashicorp/golang-lru/v2/expirable", "github.com/hashicorp/golang-lru/v2/simplelru",
		"github.com/puzpuzpuz/xsync/v4", "golang.org/x/sync/...", "go.etcd.io/bbolt",
	} {
		start := time.Now()
		out, err := goCommand(scheduledTest, "-short", "-timeout=30m", pattern)
		if err != nil {
			return err
		}
		if strings.Contains(out, "is not instrumented") {
			return fmt.Errorf("%s:\n%s", pattern, out)
		}
		fmt.Fprintf(w, "| %s | passes in %v |\n", pattern, time.Since(start).Round(time.Second))
	}
	return nil
}
