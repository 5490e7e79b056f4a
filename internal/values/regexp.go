package values

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/hegel/hegel/engine"
)

// patterns caches generators by pattern. It is emptied now and then, as rules may make patterns up.
var (
	patterns     sync.Map
	patternCount atomic.Uint32
)

// Regexp generates strings that match the whole of a pattern.
func Regexp(pattern string) Generator[string] {
	if g, ok := patterns.Load(pattern); ok {
		return g.(Generator[string])
	}
	g := compileRegexp(pattern)
	if patternCount.Add(1)%1024 == 0 {
		patterns.Clear()
	}
	patterns.Store(pattern, g)
	return g
}

func compileRegexp(pattern string) Generator[string] {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return broken[string]("gen.Regexp: %v; use the syntax of package regexp", err)
	}
	re.Longest()
	tree, _ := syntax.Parse(pattern, syntax.Perl) // as Compile has just done
	label := labelFor[string]("/" + pattern)
	w := writerOf(tree, label)
	draw := func(s *engine.Source) string { return string(w(s, nil)) }
	matches := func(text string) bool {
		at := re.FindStringIndex(text)
		return at != nil && at[0] == 0 && at[1] == len(text)
	}
	if !asserts(tree) { // then all match, and the matcher's pools would only hide races
		return grouped(label, draw)
	}
	return grouped(label, func(s *engine.Source) string { return drawUntil(s, draw, matches) })
}

// asserts reports whether a string written part by part might not match.
func asserts(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpNoMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return true
	case syntax.OpCharClass:
		return classOf(re).size == 0
	case syntax.OpLiteral:
		return slices.ContainsFunc(re.Rune, func(r rune) bool { return !utf8.ValidRune(r) })
	}
	return slices.ContainsFunc(re.Sub, asserts)
}

// A writer appends text for one part of a pattern. It may record any number of spans.
type writer func(s *engine.Source, out []byte) []byte

func writerOf(re *syntax.Regexp, label uint32) writer {
	label = mix(label, "(")
	subs := make([]writer, len(re.Sub))
	for i, sub := range re.Sub {
		subs[i] = writerOf(sub, label+uint32(i))
	}
	switch re.Op {
	case syntax.OpLiteral:
		return literalWriter(re, label)
	case syntax.OpAlternate:
		return func(s *engine.Source, out []byte) []byte {
			out = subs[s.OpenVariant(len(subs), label)](s, out)
			s.Close()
			return out
		}
	case syntax.OpStar:
		return repeatWriter(re.Sub[0], subs[0], 0, -1, label)
	case syntax.OpPlus:
		return repeatWriter(re.Sub[0], subs[0], 1, -1, label)
	case syntax.OpQuest:
		return repeatWriter(re.Sub[0], subs[0], 0, 1, label)
	case syntax.OpRepeat:
		return repeatWriter(re.Sub[0], subs[0], re.Min, re.Max, label)
	}
	if c := classOf(re); c.size > 0 {
		return func(s *engine.Source, out []byte) []byte { return c.write(s, out, 1, label) }
	}
	return sequence(subs) // of which an assertion has none
}

func sequence(parts []writer) writer {
	return func(s *engine.Source, out []byte) []byte {
		for _, part := range parts {
			out = part(s, out)
		}
		return out
	}
}

func literalWriter(re *syntax.Regexp, label uint32) writer {
	if re.Flags&syntax.FoldCase == 0 {
		literal := string(re.Rune)
		return func(_ *engine.Source, out []byte) []byte { return append(out, literal...) }
	}
	var letters []writer
	for _, r := range re.Rune {
		ranges := []rune{r, r}
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		letters = append(letters, writerOf(&syntax.Regexp{Op: syntax.OpCharClass, Rune: ranges}, label))
	}
	return sequence(letters)
}

func repeatWriter(sub *syntax.Regexp, each writer, lo, hi int, label uint32) writer {
	if hi < 0 {
		hi = engine.MaxLen
	}
	c := classOf(sub)
	return func(s *engine.Source, out []byte) []byte {
		n, _ := s.OpenList(lo, hi, label)
		if c.size > 0 {
			out = c.write(s, out, n, label+1)
		} else {
			for range n {
				s.OpenGroup(label + 1)
				out = each(s, out)
				s.Close()
			}
		}
		s.Close()
		return out
	}
}

// A class is a set of characters, in the order of the default alphabet.
type class struct {
	ranges [][2]rune
	size   int
}

// classOf returns the characters that re matches, or none if it is not a single character.
func classOf(re *syntax.Regexp) (c class) {
	var pairs []rune
	switch re.Op {
	case syntax.OpCharClass:
		pairs = re.Rune
	case syntax.OpAnyChar:
		pairs = []rune{0, unicode.MaxRune}
	case syntax.OpAnyCharNotNL:
		pairs = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	}
	addWithin := func(lo, hi rune) {
		for pair := range slices.Chunk(pairs, 2) {
			if lo, hi := max(lo, pair[0]), min(hi, pair[1]); lo <= hi {
				c.ranges = append(c.ranges, [2]rune{lo, hi})
				c.size += int(hi-lo) + 1
			}
		}
	}
	for _, r := range listedRunes {
		addWithin(r, r)
	}
	addWithin(utf8.RuneSelf, surrogateMin-1)
	addWithin(surrogateMax+1, unicode.MaxRune)
	return c
}

func (c class) write(s *engine.Source, out []byte, n int, label uint32) []byte {
	chars := make([]int32, n)
	s.Chars(chars, c.size, label)
	for _, index := range chars {
		for _, r := range c.ranges {
			if index <= r[1]-r[0] {
				out = utf8.AppendRune(out, r[0]+index)
				break
			}
			index -= r[1] - r[0] + 1
		}
	}
	return out
}
