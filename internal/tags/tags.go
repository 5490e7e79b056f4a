// Package tags reads the hegel key of a struct tag.
package tags

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/structtag"

	"github.com/hegel/hegel/internal/spell"
)

const maxWeight = 1_000_000

// A Tag is what a field's hegel key says.
type Tag struct {
	Sut, Model, Shared bool

	Skip      bool // "-"
	Generated bool // "gen", or any limit
	Limits    Limits

	Rule, Group, Invariant string // as written
	Weight                 int
	HasWeight, Always      bool
}

// Limits constrain a generated value. They are text as written, to be read against the field's type.
type Limits struct {
	Min, Max, MinLen, MaxLen, Alphabet string
	OneOf                              []string
}

// IsZero reports whether l constrains nothing.
func (l Limits) IsZero() bool {
	return l.Min == "" && l.Max == "" && l.MinLen == "" && l.MaxLen == "" && l.Alphabet == "" && len(l.OneOf) == 0
}

// A key is a word that a tag may hold.
type key struct {
	name    string
	family  string // only keys of one family go together
	example string // of its value, if it takes one
}

var keys = []key{
	{"sut", "sut", ""}, {"shared", "sut", ""}, {"model", "model", ""}, {"-", "-", ""},
	{"gen", "gen", ""}, {"min", "gen", "1"}, {"max", "gen", "8"}, {"minlen", "gen", "1"}, {"maxlen", "gen", "8"},
	{"alphabet", "gen", "abc"}, {"oneof", "gen", "a|b"},
	{"rule", "rule", "Push"}, {"group", "rule", "write"}, {"weight", "rule", "3"},
	{"invariant", "invariant", "Sorted"}, {"always", "invariant", ""},
}

// mention finds hegel where a key would stand, in a tag too malformed to parse.
var mention = regexp.MustCompile(`(?i)(^|[\s",;])hegel\s*([:="]|$)`)

// Parse reads a field's whole tag. Without a hegel key it returns the zero Tag.
func Parse(tag reflect.StructTag) (Tag, error) {
	all, err := structtag.Parse(string(tag))
	if all == nil && !mention.MatchString(string(tag)) {
		return Tag{}, nil
	}
	if err != nil {
		return Tag{}, fmt.Errorf(`tag %#q: %w; write it as hegel:"key,key=value", with a space between it and other tags`, tag, err)
	}
	var items []string
	for _, one := range all.Tags() {
		switch {
		case !strings.EqualFold(strings.TrimLeft(one.Key, ",;"), "hegel"):
		case one.Key != "hegel":
			return Tag{}, fmt.Errorf("tag %#q: %q would be ignored; write hegel, with only a space between it and other tags", tag, one.Key)
		case items != nil:
			return Tag{}, fmt.Errorf("tag %#q: hegel appears twice; join the two with a comma", tag)
		default:
			items = append([]string{one.Name}, one.Options...)
		}
	}
	t, err := parseItems(items)
	if err != nil {
		return Tag{}, fmt.Errorf("tag hegel:%q: %w", strings.Join(items, ","), err)
	}
	return t, nil
}

func parseItems(items []string) (t Tag, err error) {
	var seen []key
	for _, item := range items {
		name, value, hasValue := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if name != "alphabet" && name != "oneof" { // there a space is data
			value = strings.TrimSpace(value)
		}
		i := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
		if i < 0 {
			return t, unknown(name)
		}
		k := keys[i]
		switch {
		case slices.Contains(seen, k):
			return t, fmt.Errorf("%s appears twice; remove one", name)
		case len(seen) > 0 && seen[0].family != k.family:
			return t, fmt.Errorf("%s does not go with %s; remove one, or give each its own field", name, seen[0].name)
		case k.example == "" && hasValue:
			return t, fmt.Errorf("%s takes no value; write it alone", name)
		case k.example != "" && value == "":
			return t, fmt.Errorf("%s needs a value, as in %s=%s", name, name, k.example)
		}
		seen = append(seen, k)
		t.Generated = k.family == "gen"
		if err := t.set(name, value); err != nil {
			return t, err
		}
	}
	return t, t.check()
}

func (t *Tag) set(name, value string) error {
	flags := map[string]*bool{"sut": &t.Sut, "model": &t.Model, "shared": &t.Shared, "-": &t.Skip, "always": &t.Always}
	names := map[string]*string{"rule": &t.Rule, "group": &t.Group, "invariant": &t.Invariant}
	l := &t.Limits
	limits := map[string]*string{"min": &l.Min, "max": &l.Max, "minlen": &l.MinLen, "maxlen": &l.MaxLen, "alphabet": &l.Alphabet}
	switch {
	case flags[name] != nil:
		*flags[name] = true
	case limits[name] != nil:
		*limits[name] = value
	case names[name] != nil:
		if name != "group" && !token.IsIdentifier(value) {
			return fmt.Errorf("%q is not a method's name; name one method, and put commas between keys", value)
		}
		if strings.ContainsAny(value, " =|") {
			return fmt.Errorf("%q is not a group's name; name one group, and put commas between keys", value)
		}
		*names[name] = value
	case name == "oneof":
		l.OneOf = strings.Split(value, "|")
	case name == "weight":
		weight, err := strconv.Atoi(value)
		if err != nil || weight < 0 || weight > maxWeight {
			return fmt.Errorf("weight=%s is out of range; use a whole number from 0 (off) to %d", value, maxWeight)
		}
		t.Weight, t.HasWeight = weight, true
	}
	return nil
}

func (t *Tag) check() error {
	besideOneOf := t.Limits
	besideOneOf.OneOf, besideOneOf.MinLen, besideOneOf.MaxLen = nil, "", ""
	switch {
	case t.Rule == "" && (t.Group != "" || t.HasWeight):
		return errors.New("group and weight describe a rule; add rule=Name")
	case t.Invariant == "" && t.Always:
		return errors.New("always describes an invariant; add invariant=Name")
	case t.Limits.OneOf != nil && !besideOneOf.IsZero():
		return errors.New("oneof lists every value, so min, max and alphabet do not go with it; remove them")
	}
	return nil
}

func unknown(name string) error {
	if name == "" {
		return errors.New("a key is empty; remove the spare comma, or write gen for a value with no limits")
	}
	distance := func(k key) int { return spell.Distance(strings.ToLower(name), k.name) }
	nearest := slices.MinFunc(keys, func(a, b key) int { return distance(a) - distance(b) })
	if distance(nearest) <= min(2, len(nearest.name)/2) {
		return fmt.Errorf("unknown key %q; did you mean %s?", name, nearest.name)
	}
	var names []string
	for _, k := range keys {
		names = append(names, k.name)
	}
	return fmt.Errorf("unknown key %q; use one of %s (a value cannot hold a comma)", name, strings.Join(names, ", "))
}
