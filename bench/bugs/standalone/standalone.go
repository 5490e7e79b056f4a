// Package standalone runs testers that expect a test, without one.
package standalone

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Init lets a program that is no test binary use rapid, which asks for testing.Short.
func Init() {
	testing.Init()
	_ = flag.CommandLine.Parse(nil) // no arguments, so no error
}

// Rapid checks prop on the given number of cases, with rapid's default step
// count and shrink time, and writes no failure file. It sets rapid's global
// flags, so calls must not overlap. The seed must not be 0.
func Rapid(seed uint64, cases int, prop func(*rapid.T)) error {
	err := errors.Join(
		flag.Set("rapid.nofailfile", "true"),
		flag.Set("rapid.seed", strconv.FormatUint(seed, 10)),
		flag.Set("rapid.checks", strconv.Itoa(cases)),
	)
	if err != nil {
		return err
	}
	var t quietTB
	rapid.Check(&t, prop)
	return t.err
}

// quietTB has the methods that rapid.Check calls. It keeps the verdict and drops the log.
type quietTB struct {
	rapid.TB
	err error
}

func (*quietTB) Helper()             {}
func (*quietTB) Name() string        { return "standalone" }
func (*quietTB) Log(...any)          {}
func (*quietTB) Logf(string, ...any) {}
func (*quietTB) FailNow()            {}
func (t *quietTB) Failed() bool      { return t.err != nil }

func (t *quietTB) Errorf(format string, args ...any) { t.err = fmt.Errorf(format, args...) }
