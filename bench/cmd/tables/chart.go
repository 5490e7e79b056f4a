package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
)

// callsChart draws a row per subject, with a dot per tool on a logarithmic scale.
func callsChart(tools []bugs.Tool, rows []scoredSubject) []byte {
	const width, left, top, rowHeight, decade = 720, 130, 64, 18, 110
	colours := map[string]string{"hegel": "#0072b2", "rapid": "#e69f00"}
	x := func(calls float64) float64 { return left + decade*math.Log10(calls) }
	bottom := top + rowHeight*len(rows)
	last := len(tools) - 1
	rows = slices.SortedFunc(slices.Values(rows), func(a, b scoredSubject) int {
		return cmp.Compare(a.scores[last].Calls.Value(), b.scores[last].Calls.Value())
	})

	var svg bytes.Buffer
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`, width, bottom+26)
	add(`<rect width="100%%" height="100%%" fill="white"/>`)
	add(`<text x="%d" y="22" font-size="15">Rule calls to the first failure (fewer is better)</text>`, left)
	for i, tool := range tools {
		add(`<circle cx="%d" cy="40" r="5" fill="%s"/>`, left+5+80*i, colours[tool.Name])
		add(`<text x="%d" y="44">%s</text>`, left+15+80*i, tool.Name)
	}
	for calls := 1.0; calls <= bugs.CallLimit; calls *= 10 {
		add(`<path d="M%.0f %dV%d" stroke="#ddd"/>`, x(calls), top-10, bottom-4)
		add(`<text x="%.0f" y="%d" text-anchor="middle">%.0f</text>`, x(calls), bottom+12, calls)
	}
	for i, row := range rows {
		y := top + rowHeight*i
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-10, y+4, html.EscapeString(row.Name))
		add(`<path d="M%.1f %dH%.1f" stroke="#999"/>`, x(row.scores[0].Calls.Value()), y, x(row.scores[last].Calls.Value()))
		for j, score := range row.scores {
			add(`<circle cx="%.1f" cy="%d" r="5" fill="%s"/>`, x(score.Calls.Value()), y, colours[tools[j].Name])
		}
	}
	add(`</svg>`)
	return svg.Bytes()
}
