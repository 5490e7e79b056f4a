// Package machines tests concurrent runs under the scheduler. It needs go tool hegel test.
package machines

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel"
)

// A recorder keeps what a run logs, and what would have ended its test.
type recorder struct {
	testing.TB
	log, fatal string
}

func (r *recorder) Log(args ...any)                 { r.log += fmt.Sprintln(args...) }
func (r *recorder) Logf(format string, args ...any) { r.Log(fmt.Sprintf(format, args...)) }
func (r *recorder) Fatal(args ...any)               { r.fatal = fmt.Sprint(args...) }

// passes runs a sound machine, and returns the log.
func passes(t *testing.T, machine any, opts ...hegel.ConcurrentOption) string {
	t.Helper()
	r := &recorder{TB: t}
	if err := hegel.CheckConcurrent(machine, append([]hegel.ConcurrentOption{hegel.Cases(300)}, opts...)...); err != nil {
		t.Fatal(err) // before a run that would save it
	}
	if hegel.RunConcurrent(r, machine, append([]hegel.ConcurrentOption{hegel.Cases(30)}, opts...)...); r.fatal != "" {
		t.Fatal(r.fatal)
	}
	return r.log
}

func passesScheduled(t *testing.T, machine any, opts ...hegel.ConcurrentOption) {
	t.Helper()
	if log := passes(t, machine, opts...); log != "" {
		t.Errorf("it logged: %s", log)
	}
}

// failsSurely checks that a machine fails with so many calls, by a schedule that always replays.
func failsSurely(t *testing.T, machine any, calls int, opts ...hegel.ConcurrentOption) string {
	t.Helper()
	err := hegel.CheckConcurrent(machine, append([]hegel.ConcurrentOption{hegel.Seed(1), hegel.Cases(50_000)}, opts...)...)
	f, ok := errors.AsType[*hegel.Failure](err)
	if !ok || len(f.Steps) != calls || strings.Contains(f.Error(), "evidence:") || !strings.Contains(f.Error(), "schedule:") {
		t.Fatalf("want a sure failure of %d calls, got %v", calls, err)
	}
	return f.Error()
}

type counter struct {
	racy bool
	mu   sync.Mutex
	n    atomic.Int64
}

func (c *counter) Add() int64 {
	if !c.racy {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	n := c.n.Load() + 1
	c.n.Store(n)
	return n
}

type counterModel struct{ n int64 }

func (c *counterModel) Add() int64 { c.n++; return c.n }

type modelled struct {
	Real  counter      `hegel:"sut"`
	Model counterModel `hegel:"model"`
}

type modelFree struct {
	Real counter `hegel:"sut"`
}
