package hegel

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// listenForInterrupt returns a context that ends when the user stops the test.
func (r *testRun) listenForInterrupt() context.Context {
	r.interrupt, r.stopListening = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(r.interrupt, r.stopListening) // so that a second one ends the process at once
	return r.interrupt
}

// passInterruptOn gives an interrupt its usual effect, once the failures in hand are in plain view:
// go test shows no log of a test that does not end.
func (r *testRun) passInterruptOn() {
	if r.interrupt == nil {
		return
	}
	interrupted := r.interrupt.Err() != nil
	if r.stopListening(); !interrupted {
		return
	}
	r.say("interrupted; the best so far:")
	for _, v := range r.verdicts {
		fmt.Fprintln(os.Stderr, v.Trace.Text())
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Signal(os.Interrupt) // where that cannot be sent, the test fails and the rest run
	}
}
