package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const maxLine = 2000 // bytes

// A limit bounds a run of lines.
type limit struct{ count, bytes int }

var (
	noteLimit    = limit{40, 8 << 10}
	sectionLimit = limit{300, 32 << 10}
	stepsLimit   = limit{2000, 128 << 10}
)

// lines splits users' texts into lines that are safe to print and within the limit.
func (l limit) lines(texts ...string) []string {
	var lines []string
	for _, text := range texts {
		for line := range strings.SplitSeq(strings.TrimRight(text, "\r\n"), "\n") {
			lines = append(lines, clip(strings.TrimRight(line, " \t\r"), maxLine))
		}
	}
	lines = l.cut(lines)
	for i, line := range lines {
		lines[i] = oneLine(strings.ReplaceAll(line, "\t", margin))
	}
	return lines
}

// cut drops lines from the middle until the rest are within the limit.
func (l limit) cut(lines []string) []string {
	head, tail, size := 0, len(lines), 0
	for kept := 0; head < tail; kept++ {
		// The tail gets two lines in three, since the failure is at the end.
		i := tail - 1
		if kept%3 == 0 {
			i = head
		}
		if size += len(lines[i]); kept == l.count || size > l.bytes {
			return slices.Concat(lines[:head], []string{omitted(tail-head, "line")}, lines[tail:])
		}
		if i == head {
			head++
		} else {
			tail--
		}
	}
	return lines
}

func omitted(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return fmt.Sprintf("… %d more %s", n, unit)
}

// clip drops the middle of s if it is longer than n bytes.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	head := prefix(s, n/2)
	tail := s[len(prefix(s, len(s)-n/2)):]
	return head + " " + omitted(len(s)-len(head)-len(tail), "byte") + " … " + tail
}

// prefix returns at most n bytes of s, and does not split a rune.
func prefix(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := n; i >= 0 && i > n-utf8.UTFMax; i-- {
		if utf8.RuneStart(s[i]) {
			return s[:i]
		}
	}
	return s[:n]
}

// oneLine escapes whatever could break a line, move the cursor or reorder text.
func oneLine(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// wrap breaks lines to the given width, at spaces where it can, and indents the continuations.
func wrap(lines []string, columns int) []string {
	var wrapped []string
	for _, rest := range lines {
		for lead := ""; ; lead = "  " {
			n := fit(rest, columns-len(lead))
			wrapped = append(wrapped, lead+strings.TrimRight(rest[:n], " "))
			if rest = rest[n:]; rest == "" {
				break
			}
		}
	}
	return wrapped
}

// fit returns how many bytes of s to put on a line of the given width.
func fit(s string, columns int) int {
	used := 0
	for g := uniseg.NewGraphemes(s); g.Next(); {
		start, _ := g.Positions()
		if used += g.Width(); used > columns && start > 0 {
			if space := strings.LastIndexByte(s[:start+1], ' '); space > start/2 {
				return space + 1
			}
			return start
		}
	}
	return len(s)
}

func width(s string) int { return uniseg.StringWidth(s) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func pad(s string, columns int) string { return s + spaces(columns-width(s)) }

func indent(lead string, lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			indented[i] = lead + line
		}
	}
	return indented
}

// separate ends lines with one blank line, unless there are none.
func separate(lines []string) []string {
	if len(lines) == 0 || lines[len(lines)-1] == "" {
		return lines
	}
	return append(lines, "")
}
