package values

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

// The default alphabet runs from simple to awkward, and then through the rest of Unicode.
const (
	printable = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" +
		" ./-_,:;!?'\"`()[]{}<>=+*&|^~%$#@\\\n"
	controls = "\t\r\x00\x01\x02\x03\x04\x05\x06\a\b\v\f\x0e\x0f" +
		"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f\x7f"
	// Ends of each UTF-8 width, letters whose case changes their length, marks, spaces and joiners.
	awkward = "\u00e9\u00df\u00c5\u00ff\u0080\u0085\u00a0\u00ad\u0130\u0131\u017f\u01c5\u023a\u0301\u03a3\u03c2" +
		"\u05d0\u0663\u07ff\u0800\u200d\u2028\u202e\u212a\u4e16\ufb01\ufeff\ufffd\uffff\U00010000\U0001f600\U0010ffff"

	surrogateMin, surrogateMax = 0xd800, 0xdfff

	listed     = 160 // characters in the three lists above
	allUnicode = listed + unicode.MaxRune + 1 - utf8.RuneSelf - (surrogateMax + 1 - surrogateMin)
)

var listedRunes = [listed]rune([]rune(printable + controls + awkward))

// themes are characters that parsers and encoders treat as belonging together.
var themes = []string{
	"a/", "ab/.", "a.-_", "ab ", "a. ", "a \t\n", "a\r\n", "\r\n", "a,\"\n", "\\n\n\"", "\\\"'a", "aA", "aAbB", "019", "01-.+e",
	"%20+a", "a=&;:", "<>&;a/", "a*?[]", "a{}()$", "a\x00", "a\u00e9\u4e16\U0001f600", "\u00e9\u00df\u0130\u0301\u212a\ufffd\U00010000k",
}

var (
	anyRune = engine.Alphabet{
		Size: allUnicode, Common: listed, Kind: engine.Variant, Label: mix(Label(reflect.TypeFor[string]()), "[]"),
		Themes: numbered(themes, func(theme string) (indexes []int32) {
			for _, r := range theme {
				indexes = append(indexes, int32(slices.Index(listedRunes[:], r)))
			}
			return indexes
		}),
	}
	byteThemes = numbered(slices.Concat(themes, slices.Repeat([]string{"\x00\xff", "\x00\x01\x7f\x80\xfe\xff"}, 3)), func(theme string) (values []int32) {
		for _, b := range []byte(theme) {
			values = append(values, int32(b))
		}
		return values
	})
)

func numbered(themes []string, number func(string) []int32) (all [][]int32) {
	for _, theme := range themes {
		all = append(all, number(theme))
	}
	return all
}

// A text generates strings. Its length counts characters.
type text struct {
	length
	ascii string // the alphabet, if it is all ASCII
	runes []rune // or else this; with neither, the default
	label uint32
}

func newText(label uint32, alphabet string, n length) (text, error) {
	x := text{length: n, label: mix(label, alphabet)} // indexes mean nothing in another alphabet
	switch {
	case !utf8.ValidString(alphabet):
		return x, fmt.Errorf("the alphabet %q is not UTF-8; generate a []byte for arbitrary bytes", alphabet)
	case utf8.RuneCountInString(alphabet) == len(alphabet):
		x.ascii = alphabet
	default:
		x.runes = []rune(alphabet)
	}
	return x, nil
}

func (x *text) draw(s *engine.Source) string {
	alphabet := &anyRune
	if size := len(x.ascii) + len(x.runes); size > 0 {
		alphabet = &engine.Alphabet{Size: size, Kind: engine.Variant, Label: x.label + 1}
	}
	chars, _ := s.Text(alphabet, x.lo, x.hi, x.label)
	out := make([]byte, 0, 128)
	switch {
	case x.ascii != "":
		for _, c := range chars {
			out = append(out, x.ascii[c])
		}
	case x.runes != nil:
		for _, c := range chars {
			out = utf8.AppendRune(out, x.runes[c])
		}
	default:
		for _, c := range chars {
			out = utf8.AppendRune(out, defaultRune(c))
		}
	}
	return string(out)
}

func defaultRune(index int32) rune {
	if index < listed {
		return listedRunes[index]
	}
	r := index - listed + utf8.RuneSelf
	if r >= surrogateMin {
		r += surrogateMax + 1 - surrogateMin
	}
	return r
}

func stringFiller(t reflect.Type, l tags.Limits) (Filler, error) {
	if err := allow(t, l, "minlen", "maxlen", "alphabet", "oneof"); err != nil {
		return nil, err
	}
	if l.OneOf != nil {
		if l.MinLen != "" || l.MaxLen != "" {
			return nil, errors.New("oneof lists every string, so minlen and maxlen do not go with it; remove them")
		}
		return oneOf(t, l.OneOf, func(text string) (string, error) { return text, nil }, store[string])
	}
	n, err := takeLength(&l)
	if err != nil {
		return nil, err
	}
	x, err := newText(Label(t), l.Alphabet, n)
	return func(s *engine.Source, at raw.Addr) { store(at, x.draw(s)) }, err
}

// bytesFiller generates a slice of bytes, from an alphabet if there is one.
func bytesFiller(t reflect.Type, alphabet string, size length) (Filler, error) {
	label, elemLabel := Label(t), Label(t.Elem())
	if alphabet != "" {
		x, err := newText(label, alphabet, size)
		if x.ascii == "" {
			err = fmt.Errorf("the alphabet %q has characters that do not fit a byte; keep to ASCII, or use a string", alphabet)
		}
		return func(s *engine.Source, at raw.Addr) { store(at, []byte(x.draw(s))) }, err
	}
	anyByte := &engine.Alphabet{Size: 256, Kind: engine.Uint, Label: elemLabel, Themes: byteThemes}
	return func(s *engine.Source, at raw.Addr) {
		var b []byte
		if values, isNil := s.Text(anyByte, size.lo, size.hi, label); !isNil {
			b = make([]byte, len(values))
			for i, v := range values {
				b[i] = byte(v)
			}
		}
		store(at, b)
	}, nil
}
