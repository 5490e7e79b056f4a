// Package sound has machines that come close to a mistake, and make none.
package sound

import (
	"context"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

func Runs() []error {
	readers := gen.Custom(func(*gen.Source) io.Reader { return strings.NewReader("") })
	hidden := []hegel.Option{hegel.Use(readers), hegel.Cases(2)}
	return []error{
		hegel.Check(&reading{}, hegel.Use(readers), hegel.Cases(2)),
		hegel.Check(&reading{}, hidden...),
		hegel.Check(func(n int, t *hegel.T) (*whole, error) { return &whole{}, nil }, hegel.Cases(2)),
		hegel.CheckConcurrent(&whole{}, hegel.MaxConcurrency(1), hegel.Cases(2), hegel.Steps(1_000), hegel.Parallel(1)),
		hegel.Check(&closing{}, hegel.Cases(2)),
		hegel.Check(&modelled{}, hegel.Cases(2)),
		hegel.Check(any(&generic[int]{}), hegel.Cases(2)),
		hegel.CheckAll(func(testing.TB, context.Context, tree, any, time.Time) bool { return true }, hegel.Cases(2)),
	}
}

type tree struct {
	Kids   []tree        `hegel:"maxlen=2"`
	Wait   time.Duration `hegel:"min=1ms,max=1h"`
	Counts map[int]uint8 `hegel:"maxlen=3,max=9"`
	Done   func()        `hegel:"-"`
	mu     sync.Mutex
}

type reading struct{}

func (*reading) Rule_Read(io.Reader) {}
func (*reading) Rule_Call(func())    {}
func (*reading) Gen_Call() func()    { return func() {} }

type (
	guards struct{}
	whole  struct {
		guards
		_ struct{} `hegel:"rule=RuleOut,weight=2"`
		_ struct{} `hegel:"invariant=Sorted,always"`
		_ struct{} `hegel:"rule=Call,weight=0"`
	}
)

func (guards) Rule_Reset()      {}
func (guards) Pre_Pop() bool    { return true }
func (*whole) Teardown() *fault { return nil }
func (*whole) Rule_Pop()        {}
func (*whole) Rule_Call(func()) {}
func (*whole) RuleOut()         {}
func (*whole) Sorted() bool     { return true }

type fault struct{}

func (*fault) Error() string { return "fault" }

type closing struct {
	state *struct{ open hegel.Pool[io.Closer] }
}

func (*closing) Rule_Open() io.Closer { return io.NopCloser(nil) }
func (*closing) Rule_Close(io.Closer) {}

type generic[V any] struct{}

func (*generic[V]) Rule_Put(V)     {}
func (*generic[W]) Pre_Put(W) bool { return true }

type (
	file  struct{ n int }
	files struct{ open []*file }
	model struct {
		sync.Mutex
		open []int
	}
	modelled struct {
		Real  files `hegel:"sut"`
		Model model `hegel:"model"`
		files hegel.Pool[*file]
	}
)

func (f *files) Open() (*file, error) {
	f.open = append(f.open, &file{len(f.open)})
	return f.open[len(f.open)-1], nil
}
func (f *files) Number(_ context.Context, of *file) int { return of.n }
func (f *files) All() iter.Seq[*file]                   { return slices.Values(f.open) }
func (f *files) Unmodelled(func())                      {}

func (m *model) Open() int {
	m.open = append(m.open, len(m.open)+1)
	return len(m.open)
}
func (m *model) Post_Number(of, n int) bool { return n == of-1 }
func (m *model) All() iter.Seq[int]         { return slices.Values(m.open) }
func (m *model) String() string             { return "model" }
