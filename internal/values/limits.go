package values

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

// allow refuses any limit but the named ones.
func allow(t reflect.Type, l tags.Limits, names ...string) error {
	for _, limit := range []struct {
		name string
		set  bool
	}{
		{"min", l.Min != ""}, {"max", l.Max != ""}, {"minlen", l.MinLen != ""}, {"maxlen", l.MaxLen != ""},
		{"alphabet", l.Alphabet != ""}, {"oneof", l.OneOf != nil},
	} {
		switch {
		case !limit.set || slices.Contains(names, limit.name):
		case len(names) == 0:
			return fmt.Errorf("%s does not apply to %v; remove it", limit.name, t)
		default:
			return fmt.Errorf("%s does not apply to %v; remove it, or use one of %v", limit.name, t, names)
		}
	}
	return nil
}

// bounds replaces lo and hi with the min and max that l states.
func bounds[T any](l tags.Limits, parse func(string) (T, error), lo, hi *T) (err error) {
	if l.Min != "" {
		if *lo, err = parse(l.Min); err != nil {
			return fmt.Errorf("min: %w", err)
		}
	}
	if l.Max != "" {
		if *hi, err = parse(l.Max); err != nil {
			return fmt.Errorf("max: %w", err)
		}
	}
	return nil
}

func crossed(loName, lo, hiName, hi string) error {
	return fmt.Errorf("%s=%s is above %s=%s; swap them", loName, lo, hiName, hi)
}

// A length is the range of a collection's size.
type length struct{ lo, hi int }

// takeLength reads minlen and maxlen, and leaves the limits that are for the elements.
func takeLength(l *tags.Limits) (n length, err error) {
	parse := func(name, text string, otherwise int) (int, error) {
		if text == "" {
			return otherwise, nil
		}
		v, err := strconv.Atoi(text)
		if err != nil || v < 0 || v > engine.MaxLen {
			return 0, fmt.Errorf("%s=%s is out of range; use a whole number from 0 to %d", name, text, engine.MaxLen)
		}
		return v, nil
	}
	if n.lo, err = parse("minlen", l.MinLen, 0); err != nil {
		return n, err
	}
	if n.hi, err = parse("maxlen", l.MaxLen, engine.MaxLen); err != nil {
		return n, err
	}
	if n.lo > n.hi {
		return n, crossed("minlen", l.MinLen, "maxlen", l.MaxLen)
	}
	l.MinLen, l.MaxLen = "", ""
	return n, nil
}

func oneOf[T any](t reflect.Type, texts []string, parse func(string) (T, error), put func(raw.Addr, T)) (Filler, error) {
	options := make([]T, len(texts))
	for i, text := range texts {
		var err error
		if options[i], err = parse(text); err != nil {
			return nil, fmt.Errorf("oneof: %w", err)
		}
	}
	label := mix(Label(t), "|")
	return func(s *engine.Source, at raw.Addr) { put(at, options[s.Index(len(options), label)]) }, nil
}

func store[T any](at raw.Addr, v T) { *raw.As[T](at) = v }
