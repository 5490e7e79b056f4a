// The tests here end their process; most stop doing so when FIXED is set.
package crashes

import (
	"os"
	"runtime/debug"
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

var buggy = os.Getenv("FIXED") == ""

// A mine goes off on one argument, once it is armed.
type mine struct {
	Depth int    `hegel:"min=3,max=3"`
	boom  func() `hegel:"shared"`
	armed bool
}

func (m *mine) Rule_Arm() { m.armed = true }

func (m *mine) Rule_Tread(n uint8) {
	if buggy && m.armed && n == 77 {
		m.boom()
	}
}

func lay(t *testing.T, boom func(), opts ...hegel.Option) {
	hegel.Run(t, &mine{boom: boom}, append(opts, hegel.Cases(20_000))...)
}

func exit() { os.Exit(3) }

func TestExit(t *testing.T) { lay(t, exit) }

func TestGoroutine(t *testing.T) {
	lay(t, func() {
		go func() { panic("on its own goroutine") }()
		time.Sleep(time.Minute)
	})
}

func recurse(n int) int { return recurse(n+1) + 1 }

func TestOverflow(t *testing.T) {
	debug.SetMaxStack(1 << 20)
	lay(t, func() { recurse(0) })
}

func TestMap(t *testing.T) {
	lay(t, func() {
		m := map[int]int{}
		write := func() {
			for i := 0; ; i++ {
				m[i%100] = i
			}
		}
		go write()
		write()
	})
}

func TestLanes(t *testing.T) { lay(t, exit, hegel.Parallel(4)) }

func TestSecondRun(t *testing.T) {
	for _, boom := range []func(){func() {}, exit} {
		lay(t, boom)
	}
}

func TestBeside(t *testing.T) {
	t.Run("sound", func(t *testing.T) { t.Parallel(); lay(t, func() {}) })
	t.Run("unsound", func(t *testing.T) { t.Parallel(); lay(t, exit) })
}

func TestSound(t *testing.T) { lay(t, func() {}) }

var lastCase = make(chan struct{})

// A fuse crashes long after its case has ended: a hundred cases later or, with FAST, at once.
type fuse struct{}

var begun, litAt int

func (fuse) Setup() {
	if begun++; litAt > 0 && begun == litAt+100 {
		close(lastCase)
		time.Sleep(time.Minute)
	}
}

func (fuse) Rule_Light(n uint16) {
	if n%2000 != 777 || litAt > 0 {
		return
	}
	litAt = begun
	go func() {
		if os.Getenv("FAST") == "" {
			<-lastCase
		}
		panic("at last")
	}()
	if os.Getenv("FAST") != "" {
		time.Sleep(time.Minute)
	}
}

func TestLate(t *testing.T) { hegel.Run(t, &fuse{}, hegel.Steps(1), hegel.Cases(1e7), hegel.Seed(1)) }

// A stack fails in the ordinary way. With WORSE, it crashes in the shortest case that fails.
type stack struct{ size int }

func (s *stack) Rule_Push() { s.size++ }

func (s *stack) Rule_Pop() {
	if s.size == 0 && os.Getenv("WORSE") != "" {
		exit()
	}
	panic("empty")
}

func TestWorse(t *testing.T) { hegel.Run(t, &stack{}) }

// A thinning fails only when long, and crashes only when short, as shrinking alone makes it.
type thinning struct{ calls int }

func (s *thinning) Rule_Call() { s.calls++ }

func (s *thinning) Teardown() {
	if s.calls >= 10 {
		everFailed = true
		panic("long")
	} else if s.calls == 9 && (everFailed || os.Getenv("AGAIN") != "") {
		exit()
	}
}

var everFailed bool

func TestShrinking(t *testing.T) { hegel.Run(t, &thinning{}) }

func TestScript(t *testing.T) {
	hegel.Replay(t, &stack{}, func(s *hegel.Script) { s.Call("Pop") })
}

type drawing struct{}

func (drawing) Rule_Draw(t *hegel.T) {
	if hegel.Draw(t, gen.Range(0, 99)) == 77 && buggy {
		exit()
	}
}

func TestDraw(t *testing.T) { hegel.Run(t, &drawing{}, hegel.Cases(20_000)) }

type meeting struct{ inside sync.Mutex }

func (m *meeting) Rule_Enter() {
	if m.inside.TryLock() {
		defer m.inside.Unlock()
		time.Sleep(time.Millisecond)
	} else if buggy {
		exit()
	}
}

func TestRound(t *testing.T) { hegel.RunConcurrent(t, &meeting{}, hegel.Cases(100), hegel.Steps(2)) }
