package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"sync"
	"time"
)

//go:embed timeline.html
var timelineSource string

var timeline = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("timeline").Parse(timelineSource))
})

// A page is a trace as the timeline's template reads it.
type page struct {
	Heading, Machine string
	More, Notes      []string
	Omitted          int // calls before the first block
	Blocks           []block
	Closing          []string
}

// A block is a concurrent round, on a grid with a row for each worker, or else a run of lone calls.
type block struct {
	Round   bool
	Lanes   []lane
	Columns int
	Bars    []bar
}

type lane struct{ Row, Worker int }

// A bar is a call. It spans the grid from the column of its start to that of its end.
type bar struct {
	Number        int
	Text          string
	Notes         []string
	Row, From, To int
	Start, End    time.Duration // since the round began
	Stuck, Faulty bool
}

// WriteHTML writes the trace as one self-contained page, with each concurrent round as a timeline.
// Time is not to scale: the page shows exactly which calls overlapped, however briefly.
func (t Trace) WriteHTML(w io.Writer) error {
	p := page{Machine: t.Machine, Notes: noteLimit.lines(t.SetupNotes...), Closing: t.closing()}
	p.Heading, p.More = t.heading()
	p.Omitted = max(0, len(t.Calls)-headCalls-tailCalls)
	for i := p.Omitted; i < len(t.Calls); {
		first, n := t.Calls[i], 1
		for i+n < len(t.Calls) && t.Calls[i+n].Concurrent == first.Concurrent && (!first.Concurrent || t.Calls[i+n].Round == first.Round) {
			n++
		}
		p.Blocks = append(p.Blocks, newBlock(t.Calls[i:i+n], i+1))
		i += n
	}
	return timeline().Execute(w, p)
}

func newBlock(calls []Call, number int) block {
	b := block{Round: calls[0].Concurrent}
	var workers []int
	var instants []int64
	for _, c := range calls {
		workers, instants = append(workers, c.Worker), append(instants, c.Start, max(c.Start, c.End))
	}
	slices.Sort(workers)
	slices.Sort(instants)
	workers, instants = slices.Compact(workers), slices.Compact(instants)
	b.Columns = len(instants) + 1
	for i, worker := range workers {
		b.Lanes = append(b.Lanes, lane{i + 1, worker})
	}
	ends := map[int]int{} // by worker: where its last bar ends
	for i, c := range calls {
		from, _ := slices.BinarySearch(instants, c.Start)
		to, _ := slices.BinarySearch(instants, c.End)
		stuck := c.Status == "stuck" || c.End < c.Start
		if stuck {
			to = len(instants)
		}
		// Grid lines count from 1, and the first column names the worker. Intervals are closed.
		from = max(from+2, ends[c.Worker])
		to = max(to+3, from+1)
		ends[c.Worker] = to
		b.Bars = append(b.Bars, bar{
			Number: number + i, Text: clip(oneLine(c.text()), maxLine), Notes: noteLimit.lines(c.Notes...),
			Row: slices.Index(workers, c.Worker) + 1, From: from, To: to,
			Start: time.Duration(c.Start - instants[0]), End: time.Duration(c.End - instants[0]),
			Stuck: stuck, Faulty: c.Faulty,
		})
	}
	return b
}
