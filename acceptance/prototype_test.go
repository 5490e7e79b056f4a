package acceptance_test

import (
	"container/list"
	"errors"
	"io"
	"os"
	"reflect"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/hegel/hegel"
)

type ringNode struct {
	next  *ringNode
	value int
}

// A tangled machine checks that it starts as newTangled made it, and then changes all that it holds.
type tangled struct {
	Name        string
	ring, alias *ringNode
	inner       *int
	whole, tail []int
	index       map[string]*ringNode
	boxed       any
	self        *tangled
	queue       *list.List
	mu          sync.Mutex
}

func newTangled() *tangled {
	ring := &ringNode{value: 1}
	ring.next = &ringNode{ring, 2}
	whole := []int{1, 2, 3}
	m := &tangled{
		Name: "set", ring: ring, alias: ring, inner: &ring.value, whole: whole, tail: whole[1:],
		index: map[string]*ringNode{"a": ring}, boxed: ring, queue: list.New(),
	}
	m.queue.PushBack(1)
	m.self = m
	return m
}

func (m *tangled) Setup() error {
	if !reflect.DeepEqual(m, newTangled()) {
		return errors.New("not fresh")
	}
	return nil
}

func (m *tangled) Rule_Change(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ring.value++
	m.whole[1]++
	m.index["b"+key] = nil
	m.queue.MoveToFront(m.queue.PushBack(2))
}

func (m *tangled) Invariant_Aliased() bool {
	return m.self == m && m.alias == m.ring && m.ring.next.next == m.ring && m.index["a"] == m.ring &&
		m.boxed == any(m.ring) && m.inner == &m.ring.value && &m.tail[0] == &m.whole[1]
}

func TestEachCaseGetsADeepCopy(t *testing.T) {
	m := newTangled()
	expectPass(t, checkSeeded(m))
	if !reflect.DeepEqual(m, newTangled()) {
		t.Error("the prototype was changed")
	}
}

func TestFailureLeavesAPrototypeWithoutPointersUnchanged(t *testing.T) {
	m := &distinctOf[int]{seen: append(make([]int, 0, 8), 7)}
	expectTrace(t, checkSeeded(m), "Add[0]")
	if len(m.seen) != 1 || m.seen[:2][1] != 0 {
		t.Errorf("the prototype became %v", m.seen)
	}
}

type holderOf[V any] struct {
	idler
	Deep struct{ items []V }
}

func holding[V any](v V) *holderOf[V] {
	m := &holderOf[V]{}
	m.Deep.items = []V{v}
	return m
}

func TestOnlyPlainDataIsCopied(t *testing.T) {
	for name, m := range map[string]any{
		"func":           holding(func() {}),
		"channel":        holding(make(chan int)),
		"unsafe pointer": holding(unsafe.Pointer(new(int))),
		"file":           holding(os.Stdout),
		"boxed file":     holding[io.Writer](os.Stdout),
	} {
		t.Run(name, func(t *testing.T) {
			expectUsage(t, checkSeeded(m), ".Deep.items[0]", "build it in Setup or in a function")
		})
	}
	for _, m := range []any{holding[func()](nil), holding[chan int](nil), holding[*os.File](nil), holding(time.Now())} {
		expectPass(t, checkSeeded(m, hegel.Cases(2)))
	}
}

type sharer struct {
	idler
	cases *int          `hegel:"shared"`
	done  chan struct{} `hegel:"shared"`
}

func (m *sharer) Setup() { *m.cases++; <-m.done }

func TestSharedFieldsAreNotCopied(t *testing.T) {
	m := &sharer{cases: new(int), done: make(chan struct{})}
	close(m.done)
	expectPass(t, checkSeeded(m, hegel.Cases(7)))
	if *m.cases != 7 {
		t.Errorf("%d of 7 cases saw the shared value", *m.cases)
	}
}

var sentinelNode = &ringNode{}

type sentinelUser struct {
	idler
	end *ringNode
	err error
}

func (m *sentinelUser) Invariant_Same() bool {
	return (m.end == nil || m.end == sentinelNode) && (m.err == nil || errors.Is(m.err, io.EOF))
}

func TestCopyOfASentinelIsNoFalseAlarm(t *testing.T) {
	expectUsage(t, checkSeeded(&sentinelUser{end: sentinelNode}), "package-level", "in Setup or in a function")
	if f, ok := errors.AsType[*hegel.Failure](checkSeeded(&sentinelUser{err: io.EOF})); ok {
		t.Errorf("a false alarm:\n%v", f)
	}
	expectFailure(t, checkSeeded(&sentinelUser{end: &ringNode{}}), "Same")
}

func TestFunctionMakesEachCasesMachine(t *testing.T) {
	made := 0
	expectPass(t, checkSeeded(func() *tangled { made++; return newTangled() }, hegel.Cases(9)))
	if made != 9 {
		t.Errorf("made %d machines for 9 cases", made)
	}
}

func TestFunctionTakesAndReturnsWhatSetupMay(t *testing.T) {
	open := 0
	expectFailure(t, checkSeeded(func(t *hegel.T, size uint8) (*idler, error) {
		open++
		t.Cleanup(func() { open-- })
		if size >= 10 {
			return nil, errors.New("too large")
		}
		return &idler{}, nil
	}), "too large", "(10)")
	if open != 0 {
		t.Errorf("%d cleanups did not run", open)
	}
}
