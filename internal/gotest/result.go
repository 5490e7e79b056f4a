package gotest

import (
	"regexp"
	"strings"
	"testing"
)

// A Result is how a process ended. Its checks return it, so that they can be chained.
type Result struct {
	Output string // stdout and stderr together
	Code   int

	t testing.TB
}

// Passes checks that tests ran and passed, and that the output has each of the texts.
func (r Result) Passes(texts ...string) Result {
	r.t.Helper()
	return r.Exits(0, texts...).Lacks("no tests to run")
}

// Fails checks that a test failed without a crash, and that the output has each of the texts.
func (r Result) Fails(texts ...string) Result {
	r.t.Helper()
	return r.Exits(1, texts...)
}

// Exits checks the exit code, and that the output has each of the texts.
func (r Result) Exits(code int, texts ...string) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Errorf("exit code %d, want %d; output:\n%s", r.Code, code, r.Output)
		return r
	}
	for _, text := range texts {
		if !strings.Contains(r.Output, text) {
			r.t.Errorf("no %q in the output:\n%s", text, r.Output)
		}
	}
	return r
}

// Lacks checks that the output has none of the texts.
func (r Result) Lacks(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Output, text) {
			r.t.Errorf("unwanted %q in the output:\n%s", text, r.Output)
		}
	}
	return r
}

// Find returns what the last group of pattern first matches in the output, or ends the test.
func (r Result) Find(pattern string) string {
	r.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.Output)
	if match == nil {
		r.t.Fatalf("nothing matches %s in the output:\n%s", pattern, r.Output)
	}
	return match[len(match)-1]
}
