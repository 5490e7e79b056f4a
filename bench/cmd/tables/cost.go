package main

import (
	"io"

	"github.com/hegel/hegel/bench/cost"
)

func printCost(w io.Writer, s settings) error {
	t := table{{"shape", "tool", "ns", "allocations", "mean length"}}
	for _, load := range cost.Loads() {
		if !s.subject.MatchString(load.Shape) || !s.tool.MatchString(load.Tool) {
			continue
		}
		c, err := load.Measure(s.timing)
		if err != nil {
			return err
		}
		t.add(load.Shape, load.Tool, number(c.Nanoseconds), number(c.Allocations), number(c.MeanLength))
	}
	t.print(w, "Cost per rule call")
	return nil
}
