package main

import (
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/concurrent"
	"github.com/hegel/hegel/internal/sched"
)

var seeds = flag.Uint64("seeds", 1, "runs of each subject")

func needScheduler(t *testing.T) {
	t.Helper()
	if !sched.Available() {
		t.Skip("needs go tool hegel test")
	}
}

func TestRaces(t *testing.T) {
	needScheduler(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	fmt.Println("| subject | needs | processors | found | median cases | median ms | worst ms | with shrinking, ms | most calls left |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|")
	for _, s := range concurrent.Subjects {
		for procs := 1; procs <= 2; procs++ {
			runtime.GOMAXPROCS(procs)
			var cases, first, total, calls []float64
			for seed := range *seeds {
				o, err := s.Hegel(true, seed, time.Second) // the default budget
				if err != nil || !o.Found {
					t.Errorf("%s, seed %d: not found: %v", s.Name, seed, err)
					continue
				}
				cases, calls = append(cases, float64(o.Cases)), append(calls, float64(o.Calls))
				first, total = append(first, o.Elapsed.Seconds()*1000), append(total, o.Total.Seconds()*1000)
			}
			if len(cases) > 0 {
				fmt.Printf("| %s | %s | %d | %d of %d | %.0f | %.1f | %.1f | %.0f | %.0f |\n", s.Name, s.Needs, procs,
					len(cases), *seeds, median(cases), median(first), slices.Max(first), median(total), slices.Max(calls))
			}
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// TestSpeed runs the subjects with their bugs off. A schedule is a whole case, from Setup to its verdict.
func TestSpeed(t *testing.T) {
	needScheduler(t)
	cases := 1000 * int(*seeds)
	rate := func(s concurrent.Subject, opts ...hegel.ConcurrentOption) float64 {
		start := time.Now()
		if err := hegel.CheckConcurrent(s.Machine(false), append(opts, hegel.Cases(cases))...); err != nil {
			t.Error(err)
		}
		return float64(cases) / time.Since(start).Seconds()
	}
	fmt.Println("| subject | schedules a second, of one round | at default settings |\n|---|---|---|")
	for _, s := range concurrent.Subjects {
		fmt.Printf("| %s | %.0f | %.0f |\n", s.Name, rate(s, hegel.Steps(1), hegel.MinConcurrency(2)), rate(s))
	}
}

func TestUnknownSection(t *testing.T) {
	if run(io.Discard, []string{"racse"}) == nil {
		t.Error("no error")
	}
}
