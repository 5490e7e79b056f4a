package cpu

import (
	"runtime"
	"syscall"
	"testing"
)

func TestHopLeavesTheThreadFree(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after set
	if !before.call(syscall.SYS_SCHED_GETAFFINITY) {
		t.Skip("the system does not say where threads may run")
	}
	for range 20 {
		Hop()
	}
	if after.call(syscall.SYS_SCHED_GETAFFINITY); after != before {
		t.Errorf("the thread could run on %x, and now on %x", before, after)
	}
}
