package store

import (
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"unicode"

	"github.com/hegel/hegel/engine"
)

// encode writes c as text, with the given notes as comments.
func encode(c Case, notes []string) []byte {
	w := writer{text: fmt.Appendf(nil, "%s %d\nmachine %s\n", magic, version, quoteName(c.Machine))}
	if c.Concurrent {
		w.text = append(w.text, "concurrent\n"...)
	}
	if c.Flaky {
		w.text = append(w.text, "flaky\n"...)
	}
	if c.Earlier > 0 {
		w.text = fmt.Appendf(w.text, "run %d\n", c.Earlier+1)
	}
	w.comments(notes)
	for i, choice := range c.Tape {
		w.closeTo(int(choice.Depth))
		w.choice(c, choice, i+1 < len(c.Tape) && c.Tape[i+1].Depth > choice.Depth)
	}
	w.closeTo(0)
	w.newline()
	return append(w.text, "end\n"...)
}

type writer struct {
	text []byte
	open []span
}

type span struct {
	depth  int
	closer string
	step   bool
}

func (w *writer) comments(notes []string) {
	if len(notes) == 0 {
		return
	}
	w.text = append(w.text, '\n')
	for line := range strings.SplitSeq(strings.Join(notes, "\n"), "\n") {
		// Whatever an editor might take for a line break must not end the comment.
		line = strings.Map(func(r rune) rune {
			if unicode.IsGraphic(r) {
				return r
			}
			return ' '
		}, line)
		w.text = append(w.text, strings.TrimRight("# "+line, " ")+"\n"...)
	}
	w.text = append(w.text, '\n')
}

func (w *writer) choice(c Case, choice engine.Choice, hasChildren bool) {
	s := syntaxes[choice.Kind]
	if s.format != nil {
		w.word(s.word + s.format(choice.Value))
		if hasChildren {
			w.text = append(w.text, '(')
			w.open = append(w.open, span{depth: int(choice.Depth), closer: ")"})
		}
		return
	}
	// Inside a Call or Setup a line break would close it.
	if s.step && w.closer() != endOfLine {
		w.newline()
	}
	w.word(s.word)
	if choice.Kind == engine.Call {
		w.word(formatInt(int64(choice.Label)))
		w.word(quoteName(c.rule(choice)))
		if choice.Worker != 0 || len(w.open) > 0 {
			w.word("@" + formatInt(int64(choice.Worker)))
		}
	} else if choice.Value != 0 {
		w.word("=" + formatInt(choice.Value))
	}
	w.open = append(w.open, span{int(choice.Depth), s.closerWithin(w.closer()), s.step})
}

// closer returns that of the innermost open span, or "".
func (w *writer) closer() string {
	if len(w.open) == 0 {
		return ""
	}
	return w.open[len(w.open)-1].closer
}

// closeTo closes the spans at the given depth and below.
func (w *writer) closeTo(depth int) {
	for n := len(w.open) - 1; n >= 0 && w.open[n].depth >= depth; n-- {
		s := w.open[n]
		if s.step && s.closer != endOfLine {
			w.newline()
		}
		w.open = w.open[:n]
		if s.step && s.closer != endOfLine {
			w.word(s.closer)
			if w.closer() != endOfLine {
				w.newline()
			}
		} else {
			w.text = append(w.text, s.closer...)
		}
	}
}

func (w *writer) word(word string) {
	switch w.text[len(w.text)-1] {
	case '[', '{', '(':
	case '\n':
		if len(w.open) > 0 {
			w.text = append(w.text, "  "...)
		}
	default:
		w.text = append(w.text, ' ')
	}
	w.text = append(w.text, word...)
}

func (w *writer) newline() {
	if w.text[len(w.text)-1] != '\n' {
		w.text = append(w.text, '\n')
	}
}

func quoteName(name string) string {
	if token.IsIdentifier(name) {
		return name
	}
	return strconv.Quote(name)
}
