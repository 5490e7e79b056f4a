package cpu

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"syscall"
	"unsafe"
)

type set [1024 / bits.UintSize]uint

// Hop moves the calling thread to one of its processors, chosen at random, and leaves it as free to
// move as it was. Where the system refuses, it does nothing.
//
// On a busy machine Linux may leave two threads on one processor for seconds, as that is as fair as
// any other arrangement. Workers on such threads take turns, and never race.
func Hop() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, one set
	if !allowed.call(syscall.SYS_SCHED_GETAFFINITY) {
		return
	}
	seen := 0
	for i, word := range allowed {
		for ; word != 0; word &= word - 1 {
			if seen++; rand.IntN(seen) == 0 {
				one = set{}
				one[i] = word & -word
			}
		}
	}
	if one.call(syscall.SYS_SCHED_SETAFFINITY) {
		allowed.call(syscall.SYS_SCHED_SETAFFINITY)
	}
}

func (s *set) call(trap uintptr) bool {
	_, _, errno := syscall.RawSyscall(trap, 0, unsafe.Sizeof(*s), uintptr(unsafe.Pointer(s)))
	return errno == 0
}
