package stall

import (
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// usualStack is room for the text of most stacks. A dump that does not fit is taken all over again.
const usualStack = 4 << 10

func dumpStacks() string {
	for size := 64<<10 + runtime.NumGoroutine()*usualStack; ; size *= 4 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, true); n < size {
			return string(buf[:n])
		}
	}
}

var (
	thisPackage = reflect.TypeFor[Token]().PkgPath()
	markCall    = regexp.MustCompile(`^` + regexp.QuoteMeta(thisPackage) + `\.Mark\(0x([0-9a-f]+)`)
	// The state ends before notes such as ", 2 minutes" and profiler labels.
	header   = regexp.MustCompile(`^goroutine (\d+) [^\[]*\[(.*?)(?: \(scan\))?(?:,| labels:|\]:)`)
	inBubble = regexp.MustCompile(`synctest bubble (\d+)`)
	creator  = regexp.MustCompile(`^created by (.*?)(?: in goroutine (\d+))?$`)
)

// parseStacks reads the output of runtime.Stack, skipping lines it does not know.
func parseStacks(dump string) []Goroutine {
	var all []Goroutine
	for entry := range strings.SplitSeq(dump, "\n\n") {
		entry, _, _ = strings.Cut(entry, "\n[originating from") // GODEBUG=tracebackancestors
		lines := strings.Split(entry, "\n")
		head := header.FindStringSubmatch(lines[0])
		if head == nil {
			continue
		}
		g := Goroutine{ID: number(head[1]), State: strings.TrimSuffix(head[2], " (durable)")}
		if m := inBubble.FindStringSubmatch(lines[0]); m != nil {
			g.bubble = number(m[1])
		}
		for i := 2; i < len(lines); i++ {
			if at, ok := parsePosition(lines[i]); ok {
				g.add(lines[i-1], at)
			}
		}
		all = append(all, g)
	}
	return all
}

// parsePosition reads a line such as "\t/src/a.go:12 +0x1d". Most lines are, so it does without a regexp.
func parsePosition(line string) (Frame, bool) {
	line, indented := strings.CutPrefix(line, "\t")
	colon := strings.LastIndexByte(line, ':')
	if !indented || colon < 0 {
		return Frame{}, false
	}
	digits, _, _ := strings.Cut(line[colon+1:], " ")
	n, err := strconv.Atoi(digits)
	return Frame{File: line[:colon], Line: n}, err == nil
}

// add records a frame, given the line that names its function.
func (g *Goroutine) add(call string, f Frame) {
	if m := creator.FindStringSubmatch(call); m != nil {
		f.Function = m[1]
		g.CreatedBy, g.parent = f, number(m[2])
		return
	}
	if m := markCall.FindStringSubmatch(call); m != nil {
		address, _ := strconv.ParseUint(m[1], 16, 64)
		g.tokens = append(g.tokens, uintptr(address))
	}
	f.Function = call
	if args := strings.LastIndexByte(call, '('); args >= 0 {
		f.Function = call[:args]
	}
	g.Frames = append(g.Frames, f)
}

// number is zero for an absent group.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// onSync reports whether a state is a wait that only a call on the same sync
// value can end. A channel is different: the runtime's timers send on some.
func onSync(state string) bool {
	switch state {
	case "sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock", "sync.Cond.Wait", "sync.WaitGroup.Wait":
		return true
	}
	return false
}

func parked(state string) bool { return hasPrefix(state, "sync.", "chan ", "select") }

func hasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
