package store

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/hegel/hegel/engine"
)

// errNewer marks text that is not damaged, and so has a mend of its own.
var errNewer = errors.New("upgrade hegel to replay it")

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode reads what encode wrote. Beside an error it returns the machine's name, if it got so far.
func decode(text string) (Case, error) {
	if len(text) > maxBytes {
		return Case{}, fmt.Errorf("it is larger than the limit of %d MiB", maxBytes>>20)
	}
	r := reader{rules: map[string]int64{}}
	text = lineBreaks.Replace(strings.TrimPrefix(text, "\ufeff"))
	read := r.readVersion
	for line := range strings.Lines(text) {
		r.line++
		r.rest = line
		if r.peek() == "" {
			continue
		}
		err := read()
		if extra := r.peek(); err == nil && extra != "" {
			err = fmt.Errorf("unexpected %.40q", extra)
		}
		if err != nil {
			return Case{Machine: r.Machine}, fmt.Errorf("line %d: %w", r.line, err)
		}
		if read = r.readLine; !r.named {
			read = r.readMachine
		}
	}
	if !r.ended {
		return Case{Machine: r.Machine}, fmt.Errorf(`line %d: it is cut short: the last line must be "end"`, max(r.line, 1))
	}
	return r.Case, nil
}

type reader struct {
	Case
	rest         string // of the current line
	line         int
	open         []opening
	rules        map[string]int64 // index into Rules
	named, ended bool
}

type opening struct {
	closer string
	line   int
}

// peek returns the next word of the line, or "" at its end or at a comment.
func (r *reader) peek() string {
	const brackets = "[]{}()"
	r.rest = strings.TrimLeftFunc(r.rest, unicode.IsSpace)
	if r.rest == "" || r.rest[0] == '#' {
		return ""
	}
	if r.rest[0] == '"' {
		if quoted, err := strconv.QuotedPrefix(r.rest); err == nil {
			return quoted
		}
	}
	end := strings.IndexFunc(r.rest, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(brackets, c) })
	if end < 0 {
		return r.rest
	}
	return r.rest[:max(end, 1)]
}

func (r *reader) next() string {
	word := r.peek()
	r.rest = r.rest[len(word):]
	return word
}

// accept takes the next word if it is the given one.
func (r *reader) accept(word string) bool { return r.peek() == word && r.next() == word }

func (r *reader) name(what string) (string, error) {
	word := r.next()
	if word != "" && quoteName(word) == word {
		return strings.Clone(word), nil
	}
	if name, err := strconv.Unquote(word); err == nil && word[0] == '"' {
		return strings.Clone(name), nil
	}
	return "", fmt.Errorf("expected the name of a %s, found %.40q", what, word)
}

func (r *reader) readVersion() error {
	heading := r.next() + " " + r.next()
	v, err := strconv.Atoi(r.next())
	if heading != magic || err != nil || v < 1 {
		return fmt.Errorf(`expected UTF-8 text that begins "%s %d"`, magic, version)
	}
	return checkVersion(v)
}

func checkVersion(v int) error {
	if v > version {
		return fmt.Errorf("it has format version %d and this hegel reads version %d: %w", v, version, errNewer)
	}
	return nil
}

func (r *reader) readMachine() error {
	if word := r.next(); word != "machine" {
		return fmt.Errorf(`expected "machine", found %.40q`, word)
	}
	name, err := r.name("machine")
	// A name that is cut short, or only half read, must not pass for another machine's.
	if strings.HasSuffix(r.rest, "\n") && r.peek() == "" {
		r.Machine = name
	}
	r.named = true
	return err
}

func (r *reader) readLine() error {
	switch {
	case r.ended:
		return errors.New(`there is text after "end"`)
	case r.accept("concurrent"):
		r.Concurrent = true
	case r.accept("flaky"):
		r.Flaky = true
	case r.accept("run"):
		word := r.next()
		n, err := strconv.ParseUint(word, 10, 31)
		if err != nil || n == 0 {
			return fmt.Errorf(`expected a number from 1 after "run", found %.40q`, word)
		}
		r.Earlier = int(n) - 1
	case r.accept("end"):
		r.ended = true
		if n := len(r.open) - 1; n >= 0 {
			return fmt.Errorf("expected %q, to close what line %d opens", r.open[n].closer, r.open[n].line)
		}
	default:
		for word := r.next(); word != ""; word = r.next() {
			if r.close(word) {
				continue
			}
			if err := r.readChoice(word); err != nil {
				return err
			}
		}
		r.close(endOfLine)
	}
	return nil
}

// close ends the innermost span if word is its closer.
func (r *reader) close(word string) bool {
	if r.closer() != word {
		return false
	}
	r.open = r.open[:len(r.open)-1]
	return true
}

func (r *reader) closer() string {
	if len(r.open) == 0 {
		return ""
	}
	return r.open[len(r.open)-1].closer
}

func (r *reader) readChoice(word string) error {
	if len(r.Tape) == maxChoices || len(r.open) > math.MaxUint16 {
		return fmt.Errorf("it is past the limit of %d choices, nested %d deep", maxChoices, math.MaxUint16)
	}
	choice, ok := parseWord(word)
	if !ok {
		return fmt.Errorf("%.40q is not a step or a value", word)
	}
	choice.Depth = uint16(len(r.open))
	closer := syntaxes[choice.Kind].closerWithin(r.closer())
	var err error
	switch {
	case choice.Kind == engine.Call:
		err = r.readCall(&choice)
	case closer == "":
		if r.accept("(") {
			closer = ")"
		}
	case strings.HasPrefix(r.peek(), "="):
		word = r.next()
		if choice.Value, err = parseInt(word[1:]); err != nil {
			err = fmt.Errorf("expected an integer after =, found %.40q", word)
		}
	}
	r.Tape = append(r.Tape, choice)
	if closer != "" {
		r.open = append(r.open, opening{closer, r.line})
	}
	return err
}

// parseWord reads a leaf, or the word that opens a span.
func parseWord(word string) (engine.Choice, bool) {
	for kind, s := range syntaxes {
		rest, ok := strings.CutPrefix(word, s.word)
		if !ok {
			continue
		}
		if s.parse == nil {
			if rest == "" {
				return engine.Choice{Kind: engine.Kind(kind)}, true
			}
		} else if value, err := s.parse(rest); err == nil {
			return engine.Choice{Kind: engine.Kind(kind), Value: value}, true
		}
	}
	return engine.Choice{}, false
}

func (r *reader) readCall(call *engine.Choice) error {
	word := r.next()
	serial, err := strconv.ParseUint(word, 10, 32)
	if err != nil {
		return fmt.Errorf("expected the serial number of a call, found %.40q", word)
	}
	name, err := r.name("rule")
	if err != nil {
		return err
	}
	if _, ok := r.rules[name]; !ok {
		r.rules[name] = int64(len(r.Rules))
		r.Rules = append(r.Rules, name)
	}
	call.Label, call.Value = uint32(serial), r.rules[name]
	if strings.HasPrefix(r.peek(), "@") {
		word = r.next()
		worker, err := strconv.ParseUint(word[1:], 10, 8)
		if err != nil {
			return fmt.Errorf("expected a worker from @0 to @255, found %.40q", word)
		}
		call.Worker = uint8(worker)
	}
	return nil
}
