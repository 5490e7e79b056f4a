// Package naming reads a method's role in a machine from its name.
package naming

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hegel/hegel/internal/spell"
)

// A Role is what a method is for.
type Role int

// The roles. Each but Plain is spelled as the prefix, or whole name, that gives it.
const (
	Plain Role = iota
	Rule
	Invariant
	Pre
	Gen
	Post
	Ready
	Setup
	Teardown
)

var words = [...]string{"Plain", "Rule", "Invariant", "Pre", "Gen", "Post", "Ready", "Setup", "Teardown"}

func (r Role) String() string { return words[r] }

// A Name is a method's name taken apart.
type Name struct {
	Role   Role
	Bare   string // without prefix, group or Always; the whole name if there is no prefix
	Group  string // of a rule, in lower case
	Always bool   // of an invariant
}

// Parse reads a method's name. It refuses one that seems meant to have a role and has none.
func Parse(method string) (Name, error) {
	for _, role := range []Role{Setup, Teardown} {
		if method == role.String() {
			return Name{Role: role, Bare: method}, nil
		}
		if startsUpper(method) && strings.EqualFold(strings.ReplaceAll(method, "_", ""), role.String()) {
			return Name{}, NearMiss(method, role.String())
		}
	}
	head, rest, prefixed := strings.Cut(method, "_")
	switch {
	case method == "Invariant":
		return Name{}, NearMiss(method, "Invariant_Name")
	case prefixed && head == "Always":
		return Name{}, NearMiss(method, "Invariant_"+method)
	}
	for role := Rule; prefixed && role <= Ready; role++ {
		if head == role.String() {
			return parseSegments(method, role, strings.Split(rest, "_"))
		}
		if resembles(strings.ToLower(head), role) {
			return Name{}, NearMiss(method, role.String()+"_"+rest)
		}
	}
	for _, role := range []Role{Rule, Invariant} {
		if rest, ok := strings.CutPrefix(method, role.String()); ok && startsUpper(rest) {
			if name, ok := strings.CutPrefix(rest, "Always"); ok && role == Invariant && startsUpper(name) {
				rest = "Always_" + name
			}
			return Name{}, NearMiss(method, role.String()+"_"+rest)
		}
	}
	return Name{Bare: method}, nil
}

func parseSegments(method string, role Role, segments []string) (Name, error) {
	first, last := segments[0], segments[len(segments)-1]
	switch {
	case slices.Contains(segments, ""):
		return Name{}, fmt.Errorf("method %s has an empty part in its name; write %s_Name, with single underscores", method, role)
	case role == Invariant:
		return parseInvariant(method, segments)
	case len(segments) == 1:
		return Name{Role: role, Bare: last}, nil
	case role != Rule:
		return Name{}, fmt.Errorf("method %s: a hook takes its rule's name without the group; rename it %s_%s", method, role, last)
	case len(segments) > 2:
		return Name{}, fmt.Errorf("method %s has more than two parts after Rule_; write Rule_Name or Rule_Group_Name, such as Rule_%s_%s",
			method, first, strings.Join(segments[1:], ""))
	}
	return Name{Role: Rule, Bare: last, Group: strings.ToLower(first)}, nil
}

func parseInvariant(method string, segments []string) (Name, error) {
	first, rest := strings.ToLower(segments[0]), strings.Join(segments[1:], "_")
	switch {
	case first == "always" && rest == "":
		return Name{}, fmt.Errorf("method %s lacks a name; write Invariant_Always_Name", method)
	case segments[0] == "Always":
		return Name{Role: Invariant, Bare: rest, Always: true}, nil
	case rest != "" && spell.Distance(first, "always") <= 1:
		return Name{}, NearMiss(method, "Invariant_Always_"+rest)
	}
	return Name{Role: Invariant, Bare: strings.Join(segments, "_")}, nil
}

// resembles reports whether a lower-case word before an underscore is a slip for the role's prefix.
// The short prefixes lie one letter from ordinary words (Role, Get, Read), so their slips are listed.
func resembles(word string, role Role) bool {
	if role == Invariant {
		return word == "inv" || strings.HasPrefix(word, "i") && spell.Distance(word, "invariant") <= 2
	}
	return word == strings.ToLower(role.String()) || slices.Contains(slips[role], word)
}

var slips = map[Role][]string{
	Rule: {"rules", "rul", "rle", "ruel", "rlue", "urle", "ruule", "rrule", "rulee"},
	Pre:  {"precond", "precondition"},
	Post: {"postcond", "postcondition"},
}

// NearMiss refuses a method whose name is close to the one that was meant.
func NearMiss(method, meant string) error {
	return fmt.Errorf("method %s would never be called; rename it %s or, if it is a helper, something less alike", method, meant)
}

func startsUpper(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}
