package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
)

// table is a Markdown table. Its first row is the header.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

// print aligns the columns, so that the text reads well unrendered too.
// A table whose rows were all filtered out prints nothing.
func (t table) print(w io.Writer, title string) {
	if len(t) < 2 {
		return
	}
	fmt.Fprintf(w, "### %s\n\n", title)
	aligned := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	for i, row := range t {
		fmt.Fprintf(aligned, "| %s\t|\n", strings.Join(row, "\t| "))
		if i == 0 {
			fmt.Fprintf(aligned, "| ---%s\t|\n", strings.Repeat("\t| --:", len(row)-1))
		}
	}
	aligned.Flush()
	fmt.Fprintln(w)
}

// number keeps about three digits, and shows a dash where nothing was measured.
func number(v float64) string {
	switch {
	case math.IsNaN(v):
		return "–"
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.3g", v)
}
