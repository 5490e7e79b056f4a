// Package report turns a trace, and the values in it, into text of bounded size.
// It knows nothing of how the trace was made.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Trace is a failure, ready to print.
type Trace struct {
	Location   string // "queue_test.go:31"; may be empty
	Headline   string // its first line is the heading; any others follow the calls
	Context    string // "case 3, shrunk from 41 steps to 3"
	Machine    string // "QueueTest{Cap: 2}"; may be empty
	SetupNotes []string
	Calls      []Call // numbered from 1, so that sections can cite them
	Story      []Turn // of a scheduled case
	Remarks    []Remark
	Sections   []Section
	Footer     []Field // never cut or wrapped
}

// A Call is one call of a rule.
type Call struct {
	Round, Worker int  // both from 0
	Concurrent    bool // its round had several workers
	Rule          string
	Args, Results []string
	Binds         []string // parallel to Results: the name of each that was pooled, or ""
	Status        string   // "", "rejected", "panicked", "stuck"...
	Faulty        bool     // the failure is laid at this call's door
	Notes         []string // lines under the call
	Start, End    int64    // nanoseconds, when Concurrent; End is unread if "stuck" or below Start
}

// A Section follows the calls. A lone entry in Lines shares a line with the Title.
type Section struct {
	Title string
	Lines []string
}

// A Field is a line of the footer. Its Name is given without a colon.
type Field struct{ Name, Value string }

const (
	maxHeading           = 200 // bytes
	headCalls, tailCalls = 100, 400
	margin               = "    "
)

// Text returns the report, with no final newline.
func (t Trace) Text() string {
	heading, more := t.heading()
	lines, source := []string{heading}, sources{}
	for _, paragraph := range [][]string{t.steps(), more, story(t.Story, source), remarks(t.Remarks, source), t.closing()} {
		if len(paragraph) > 0 {
			lines = append(append(lines, ""), indent(margin, paragraph)...)
		}
	}
	return strings.Join(lines, "\n")
}

// heading returns the first line of the report, and what of the headline does not fit there.
func (t Trace) heading() (heading string, more []string) {
	headline := strings.TrimSpace(t.Headline)
	first, rest, _ := strings.Cut(headline, "\n")
	if len(first) > maxHeading {
		first, rest = prefix(first, maxHeading)+"…", headline
	}
	heading = "hegel: " + strings.TrimSpace(first)
	if t.Location != "" {
		heading = t.Location + ": " + heading
	}
	if t.Context != "" {
		heading += " (" + t.Context + ")"
	}
	if rest != "" {
		more = sectionLimit.lines(strings.TrimLeft(rest, "\r\n"))
	}
	return oneLine(heading), more
}

func (t Trace) steps() []string {
	digits := len(strconv.Itoa(len(t.Calls)))
	var lines []string
	if t.Machine != "" {
		lines = noteLimit.lines(t.Machine)
	}
	lines = append(lines, indent(spaces(digits+2), noteLimit.lines(t.SetupNotes...))...)

	calls := make([]numbered, 0, min(len(t.Calls), headCalls+tailCalls))
	cut := len(t.Calls) - cap(calls)
	for i, c := range t.Calls {
		if i < headCalls || i >= headCalls+cut {
			calls = append(calls, numbered{c, i + 1, digits})
		}
	}
	if cut == 0 {
		return stepsLimit.cut(appendCalls(lines, calls))
	}
	lines = append(appendCalls(lines, calls[:headCalls]), omitted(cut, "call"))
	return stepsLimit.cut(appendCalls(lines, calls[headCalls:]))
}

// appendCalls lists lone calls, and sets each concurrent round apart as a table.
func appendCalls(lines []string, calls []numbered) []string {
	for len(calls) > 0 {
		first, n := calls[0], 1
		if !first.Concurrent {
			lines = append(lines, first.lines(0)...)
		} else {
			for n < len(calls) && calls[n].Concurrent && calls[n].Round == first.Round {
				n++
			}
			lines = append(separate(lines), table(calls[:n])...)
			if n < len(calls) {
				lines = separate(lines)
			}
		}
		calls = calls[n:]
	}
	return lines
}

func (t Trace) closing() []string {
	var lines []string
	for _, s := range t.Sections {
		if text := s.text(); len(text) > 1 {
			lines = separate(append(separate(lines), text...))
		} else {
			lines = append(lines, text...)
		}
	}
	lines = stepsLimit.cut(lines)
	widest := 0
	for _, f := range t.Footer {
		widest = max(widest, width(label(f.Name)))
	}
	for _, f := range t.Footer {
		lines = append(lines, pad(label(f.Name), widest+1)+oneLine(f.Value))
	}
	if n := len(lines) - 1; n >= 0 && lines[n] == "" {
		return lines[:n]
	}
	return lines
}

func label(name string) string { return oneLine(strings.TrimSuffix(name, ":")) + ":" }

func (s Section) text() []string {
	lines := sectionLimit.lines(s.Lines...)
	switch {
	case s.Title == "":
		return lines
	case len(s.Lines) == 0:
		return sectionLimit.lines(s.Title)
	case len(s.Lines) == 1:
		lines[0] = label(s.Title) + " " + lines[0]
		return lines
	}
	return append([]string{label(s.Title)}, indent("  ", lines)...)
}

// numbered is a call with its place in the trace.
type numbered struct {
	Call
	number, digits int
}

// lines returns the call above its notes, wrapped to the given width unless that is 0.
func (c numbered) lines(columns int) []string {
	lines := append([]string{clip(oneLine(c.text()), maxLine)}, noteLimit.lines(c.Notes...)...)
	if columns > 0 {
		lines = wrap(lines, columns-c.digits-2)
	}
	first := fmt.Sprintf("%*d  %s", c.digits, c.number, lines[0])
	return append([]string{first}, indent(spaces(c.digits+2), lines[1:])...)
}

// text writes a call as `Get(1) = 2, true`, `v1 := Open("a")` or `v1, _ := Open("a") = v1, nil`.
func (c Call) text() string {
	text := c.Rule + "(" + strings.Join(c.Args, ", ") + ")"
	results := slices.Clone(c.Results)
	names := slices.Repeat([]string{"_"}, max(len(c.Binds), len(results)))
	bound := 0
	for i, name := range c.Binds {
		if name != "" {
			names[i] = name
			bound++
			if i < len(results) {
				results[i] = name
			}
		}
	}
	if bound > 0 {
		text = strings.Join(names, ", ") + " := " + text
	}
	if bound < len(results) {
		text += " = " + strings.Join(results, ", ")
	}
	if c.Status != "" {
		text += "  (" + c.Status + ")"
	}
	return text
}
