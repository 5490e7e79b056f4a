package store

import (
	"math"
	"strconv"
	"strings"

	"github.com/hegel/hegel/engine"
)

const (
	version = 1
	magic   = "hegel case"

	// The limits leave a case of 100,000 steps 80 choices a step.
	maxBytes   = 64 << 20
	maxChoices = 8 << 20

	endOfLine = "\n"
)

// A syntax says how one kind of choice is written. A leaf is its word and its value run together,
// with any children in parentheses. A span is its word, its children and its closer.
type syntax struct {
	word   string
	format func(int64) string          // leaves only
	parse  func(string) (int64, error) // leaves only
	closer string                      // spans only
	step   bool                        // starts a line
}

// syntaxes has a row for every kind. A new leaf needs a row with a letter of its own, and no more.
var syntaxes = [...]syntax{
	engine.Int:        {word: "", format: formatInt, parse: parseInt},
	engine.Uint:       {word: "u", format: formatUint, parse: parseUint},
	engine.Float:      {word: "f", format: formatFloat, parse: parseFloat},
	engine.Variant:    {word: "v", format: formatInt, parse: parseInt},
	engine.Pick:       {word: "p", format: formatPick, parse: parsePick},
	engine.List:       {word: "[", closer: "]"},
	engine.Group:      {word: "{", closer: "}"},
	engine.Setup:      {word: "setup", closer: endOfLine, step: true},
	engine.Call:       {word: "call", closer: endOfLine, step: true},
	engine.Round:      {word: "round", closer: "join", step: true},
	engine.Scheduling: {word: "schedule", closer: endOfLine, step: true},
}

// closerWithin returns the closer of a span whose parent has the given one. A line break closes
// only one span, so a Call or Setup directly inside another, which no run makes, needs its own.
func (s syntax) closerWithin(parent string) string {
	if s.closer == endOfLine && parent == endOfLine {
		return ";"
	}
	return s.closer
}

func formatInt(v int64) string         { return strconv.FormatInt(v, 10) }
func parseInt(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) }

func formatUint(v int64) string { return strconv.FormatUint(uint64(v), 10) }

func parseUint(s string) (int64, error) {
	v, err := strconv.ParseUint(s, 10, 64)
	return int64(v), err
}

// formatFloat spells out the bits of a NaN, which a decimal would lose.
func formatFloat(v int64) string {
	f := math.Float64frombits(uint64(v))
	if math.IsNaN(f) {
		return "NaN:" + strconv.FormatUint(uint64(v), 16)
	}
	return strconv.FormatFloat(f, 'g', -1, 64)
}

func parseFloat(s string) (int64, error) {
	if bits, ok := strings.CutPrefix(s, "NaN:"); ok {
		v, err := strconv.ParseUint(bits, 16, 64)
		return int64(v), err
	}
	f, err := strconv.ParseFloat(s, 64)
	return int64(math.Float64bits(f)), err
}

func formatPick(v int64) string {
	return formatInt(int64(engine.Choice{Value: v}.Producer())) + "." + formatInt(int64(uint32(v)))
}

func parsePick(s string) (int64, error) {
	before, after, _ := strings.Cut(s, ".")
	serial, err := strconv.ParseUint(before, 10, 32)
	if err != nil {
		return 0, err
	}
	nth, err := strconv.ParseUint(after, 10, 32)
	return engine.PoolID(uint32(serial), 0) | int64(nth), err
}
