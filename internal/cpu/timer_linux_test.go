package cpu

import (
	"syscall"
	"testing"
	"time"
)

func TestTimerStrikesByRealTime(t *testing.T) {
	timer := NewTimer()
	if timer == nil {
		t.Skip("the system has no timers")
	}
	defer timer.Close()
	when := RealTime() + int64(5*time.Millisecond)
	timer.Set(when)
	_, err := syscall.Read(int(timer.fd), make([]byte, 8)) // returns once it has struck
	if early := when - RealTime(); err != nil || early > 0 {
		t.Errorf("it struck %v early, with error %v", time.Duration(early), err)
	}
}
