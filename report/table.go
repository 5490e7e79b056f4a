package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	tableWidth = 120
	maxColumns = 5 // with more workers, cells hold only numbers
	gutter     = 3
)

// A row maps each busy worker to the index of its call. Calls that share a row overlapped in time.
type row map[int]int

// table lays out a concurrent round with a column per worker, and time running down.
// A bar marks a call from a row above that is still running.
func table(calls []numbered) []string {
	var workers []int
	for _, c := range calls {
		workers = append(workers, c.Worker)
	}
	slices.Sort(workers)
	workers = slices.Compact(workers)
	narrow := len(workers) > maxColumns

	title := "worker "
	if narrow {
		title = "w"
	}
	grid := [][][]string{nil} // row, column, line
	for _, w := range workers {
		grid[0] = append(grid[0], []string{title + strconv.Itoa(w)})
	}
	var above row
	for _, r := range rows(calls) {
		cells := make([][]string, len(workers))
		for column, w := range workers {
			i, busy := r[w]
			switch before, wasBusy := above[w]; {
			case !busy:
			case wasBusy && before == i:
				cells[column] = []string{spaces(calls[i].digits-1) + "|"}
			case narrow:
				cells[column] = []string{strconv.Itoa(calls[i].number)}
			default:
				cells[column] = calls[i].lines(tableWidth/len(workers) - gutter)
			}
		}
		grid, above = append(grid, cells), r
	}
	lines := align(grid)
	if narrow {
		lines = append(lines, "")
		for _, c := range calls {
			lines = append(lines, c.lines(0)...)
		}
	}
	return lines
}

// rows sweeps the calls in order of start, and ends a row when one starts after another has ended.
func rows(calls []numbered) []row {
	// A coarse clock gives many ties; taking turns keeps tied calls side by side.
	order, turn, turns := make([]int, len(calls)), make([]int, len(calls)), map[int]int{}
	for i, c := range calls {
		order[i], turn[i] = i, turns[c.Worker]
		turns[c.Worker]++
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(calls[a].Start, calls[b].Start), cmp.Compare(turn[a], turn[b]))
	})
	var all []row
	current := row{}
	for _, i := range order {
		next := maps.Clone(current)
		maps.DeleteFunc(next, func(worker, j int) bool {
			c := calls[j]
			returned := c.Start <= c.End && c.Status != "stuck"
			tied := c.Start == c.End && c.End == calls[i].Start && turn[j] < turn[i]
			return worker == calls[i].Worker || returned && (tied || c.End < calls[i].Start)
		})
		if len(next) < len(current) {
			all = append(all, current)
		}
		next[calls[i].Worker] = i
		current = next
	}
	return append(all, current)
}

// align pads the cells of a grid, each of any number of lines, into columns.
func align(grid [][][]string) []string {
	widths := make([]int, len(grid[0]))
	for _, cells := range grid {
		for column, cell := range cells {
			for _, line := range cell {
				widths[column] = max(widths[column], width(line))
			}
		}
	}
	var lines []string
	for _, cells := range grid {
		tallest := slices.MaxFunc(cells, func(a, b []string) int { return len(a) - len(b) })
		for i := range tallest {
			var line strings.Builder
			for column, cell := range cells {
				text := ""
				if i < len(cell) {
					text = cell[i]
				}
				line.WriteString(pad(text, widths[column]+gutter))
			}
			lines = append(lines, strings.TrimRight(line.String(), " "))
		}
	}
	return lines
}
