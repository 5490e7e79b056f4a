package values

import (
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/slab"
	"github.com/hegel/hegel/internal/tags"
)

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
	if x.ascii != "" {
		out := s.Slab.Bytes(len(chars))
		for i, c := range chars {
			out[i] = x.ascii[c]
		}
		return slab.String(out)
	}
	out := s.Slab.Room(utf8.UTFMax * len(chars))
	if x.runes != nil {
		for _, c := range chars {
			out = utf8.AppendRune(out, x.runes[c])
		}
	} else {
		for _, c := range chars {
			out = utf8.AppendRune(out, defaultRune(c))
		}
	}
	return slab.String(s.Slab.Keep(out))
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
	elements := anyByte
	elements.Label = elemLabel
	return func(s *engine.Source, at raw.Addr) {
		var b []byte
		if values, isNil := s.Text(&elements, size.lo, size.hi, label); !isNil {
			b = s.Slab.Bytes(len(values))
			for i, v := range values {
				b[i] = byte(v)
			}
		}
		store(at, b)
	}, nil
}
