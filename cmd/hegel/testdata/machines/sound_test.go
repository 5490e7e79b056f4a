package machines

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

func TestSoundCounters(t *testing.T) {
	for name, machine := range map[string]any{"modelled": &modelled{}, "model-free": &modelFree{}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			passesScheduled(t, machine)
			passesScheduled(t, machine, hegel.Parallel(3), hegel.MaxConcurrency(8))
		})
	}
}

type ID int64

// everything uses all that a T and a pool offer.
type everything struct {
	Open   hegel.Pool[ID]
	Shared *counter `hegel:"shared"`
	next   atomic.Int64
	closed sync.Map
}

func (e *everything) Setup(t *hegel.T) { t.Cleanup(func() { <-t.Context().Done() }) }

func (e *everything) Rule_Open(t *hegel.T) {
	e.Open.Add(ID(e.next.Add(1)))
	t.Logf("opened %d", e.Shared.Add())
}

func (e *everything) Rule_Close(t *hegel.T) {
	t.Assume(hegel.Draw(t, gen.Range(0, 3)) > 0)
	if _, twice := e.closed.LoadOrStore(e.Open.Take(t), true); twice {
		t.Fatal("closed twice")
	}
}

func (e *everything) Rule_Wait(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	<-ctx.Done()
}

func TestAllOfT(t *testing.T) { passesScheduled(t, &everything{Shared: new(counter)}) }

type files struct{ dir string }

func (f *files) Setup(t *hegel.T)  { f.dir = t.TempDir() }
func (f *files) Rule_Write() error { return os.WriteFile(filepath.Join(f.dir, "f"), nil, 0o600) }

func TestFiles(t *testing.T) { passes(t, &files{}, hegel.Cases(20)) }

// An actor is a counter that a goroutine of its own keeps.
type actor struct{ requests chan chan int64 }

func (a *actor) serve() {
	var n int64
	for reply := range a.requests {
		n++
		reply <- n
	}
}

func (a *actor) Add() int64 {
	reply := make(chan int64)
	a.requests <- reply
	return <-reply
}

type actorMachine struct {
	Real actor `hegel:"sut"`
}

func (m *actorMachine) Setup()    { m.Real.requests = make(chan chan int64); go m.Real.serve() }
func (m *actorMachine) Teardown() { close(m.Real.requests) }

func TestRehearsalsThatStartGoroutines(t *testing.T) { passesScheduled(t, &actorMachine{}) }

// A call is a machine of one rule.
type call struct {
	f func() error `hegel:"shared"`
}

func (c *call) Rule_Call() error { return c.f() }

func TestFallsBackToStress(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	outsider := actor{make(chan chan int64)}
	go outsider.serve()
	defer close(outsider.requests)
	polled := new(poller)
	go polled.serve(t.Context())

	for name, f := range map[string]func() error{
		"network": func() error {
			response, err := server.Client().Get(server.URL)
			if err == nil {
				_, err = io.Copy(io.Discard, response.Body)
				err = errors.Join(err, response.Body.Close())
			}
			return err
		},
		"outside channel": func() error { outsider.Add(); return nil },
		"outside poller":  func() error { <-polled.submit(); return nil },
		"outside poller with a timeout": func() error {
			select {
			case <-polled.submit():
				return nil
			case <-time.After(20 * time.Second):
				return errors.New("timed out")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			if log := passes(t, &call{f}, hegel.Cases(5), hegel.Steps(3)); !strings.Contains(log, "went on as a stress test: ") {
				t.Errorf("it logged %q", log)
			}
		})
	}
}

// A poller is reached through memory alone.
type poller struct {
	mu      sync.Mutex
	jobs    []chan bool
	running bool
}

func (p *poller) submit() chan bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs = append(p.jobs, make(chan bool))
	return p.jobs[len(p.jobs)-1]
}

func (p *poller) poll() (worked bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, job := range p.jobs {
		close(job)
	}
	worked, p.jobs = p.jobs != nil, nil
	return worked
}

func (p *poller) serve(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		p.poll()
	}
}

// onDemand submits a job, and starts a goroutine that ends when it has been idle for a while.
func (p *poller) onDemand() chan bool {
	job := p.submit()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.running {
		p.running = true
		go func() {
			for idle := false; !idle; {
				p.poll()
				time.Sleep(time.Millisecond)
				p.mu.Lock()
				idle = p.jobs == nil
				p.running = !idle
				p.mu.Unlock()
			}
		}()
	}
	return job
}

func TestGlobalWorkerStartedOnDemand(t *testing.T) {
	global := new(poller)
	for range 3 {
		passes(t, &call{func() error { <-global.onDemand(); return nil }}, hegel.Cases(3), hegel.Steps(2))
		time.Sleep(10 * time.Millisecond)
	}
	<-global.onDemand()
}

func TestPipesStayUnderControl(t *testing.T) {
	passesScheduled(t, &call{func() error {
		client, server := net.Pipe()
		defer client.Close()
		go func() { _, _ = io.Copy(server, server) }()
		_, err := client.Write([]byte{1})
		if err == nil {
			_, err = client.Read(make([]byte, 1))
		}
		return err
	}})
}

func TestCodeWithoutPointsIsStressed(t *testing.T) {
	if log := passes(t, &alone[atomic.Int64]{}, hegel.Cases(200)); !strings.Contains(log, "no instrumented code") {
		t.Errorf("it logged %q", log)
	}
}

func TestLongCallsFallBack(t *testing.T) {
	var sum atomic.Int64
	long := &call{func() error {
		for range 11_000_000 {
			sum.Load()
		}
		return nil
	}}
	if testing.Short() {
		t.Skip("passes millions of points")
	}
	if log := passes(t, long, hegel.Cases(1), hegel.Steps(1), hegel.MaxConcurrency(1)); !strings.Contains(log, "millions of scheduling points") {
		t.Errorf("it logged %q", log)
	}
}

func TestNoTwoReadingsOfTheClockAreEqual(t *testing.T) {
	passesScheduled(t, &call{func() error {
		if first := time.Now(); !time.Now().After(first) {
			return errors.New("the clock stands still")
		}
		return nil
	}})
}

type (
	clock struct{}
	dice  struct{}
	keys  struct{}
)

func (clock) Get() int64 { return time.Now().UnixNano() }
func (dice) Get() int    { return rand.IntN(100) }
func (keys) Get() int {
	for k := range map[int]bool{1: true, 2: true, 3: true, 4: true} {
		return k
	}
	return 0
}

type alone[S any] struct {
	Real S `hegel:"sut"`
}

func TestNondeterministicSpecificationsAreRefused(t *testing.T) {
	for _, machine := range []any{&alone[clock]{}, &alone[dice]{}, &alone[keys]{}} {
		if err := hegel.CheckConcurrent(machine); err == nil || !strings.Contains(err.Error(), "Get is not deterministic") {
			t.Errorf("%T: %v", machine, err)
		}
	}
}

type sleeper struct{ mu sync.Mutex }

func (s *sleeper) Rule_Sleep(t *hegel.T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	start := time.Now()
	if time.Sleep(time.Hour); time.Since(start) != time.Hour {
		t.Errorf("slept for %v", time.Since(start))
	}
}

func (*sleeper) Rule_Settle(t *hegel.T) {
	var ran atomic.Bool
	start := time.Now()
	go ran.Store(true)
	if synctest.Wait(); !ran.Load() || time.Since(start) != 0 {
		t.Errorf("ran: %v, after %v", ran.Load(), time.Since(start))
	}
}

func TestVirtualTime(t *testing.T) { passesScheduled(t, &sleeper{}, hegel.VirtualTime()) }
