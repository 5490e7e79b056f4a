// Package refused has one of each mistake that a run refuses.
package refused

import (
	"io"
	"math/big"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

func Runs() []error {
	return []error{
		hegel.Check(&names{}),
		hegel.Check(&signatures{}),
		hegel.Check(&tagged{}),
		hegel.Check(&arguments{}),
		hegel.Check(&modelled{}),
		hegel.Check(&mute{}),
		hegel.Check(&generic[func()]{}),
		hegel.CheckConcurrent(&guarded{}),
		hegel.Check(&ambiguous{}),                        // want "Rule_Go is ambiguous" "it has no rules"
		hegel.Check(&struct{}{}),                         // want "it has no rules"
		hegel.Check(&off{}),                              // want "every rule has weight=0"
		hegel.Check(&uncallable{}),                       // want "Real.Each is not a rule"
		hegel.Check(nil),                                 // want "it is nil"
		hegel.Check(left{}),                              // want "it is a struct"
		hegel.Check([]int{}),                             // want "it is of type"
		hegel.Check(func() left { return left{} }),       // want "its function returns"
		hegel.Check(func(chan int) *left { return nil }), // want "New: parameter of type chan int"
		hegel.CheckAll(3),                                // want "it must be a function"
		hegel.CheckAll(func(io.Reader) int { return 0 }), // want "property returns" "cannot generate io.Reader"
		hegel.CheckConcurrent(&left{},
			nil,                       // want "an option is nil"
			hegel.Steps(1_000_001),    // want "at most 1000000"
			hegel.Parallel(1025),      // want "at most 1024"
			hegel.MaxConcurrency(257), // want "at most 256"
			hegel.Cases(0),            // want "at least 1"
			hegel.Budget(0),           // want "above 0"
			hegel.Timeout(-time.Hour), // want "above 0"
		),
		hegel.CheckConcurrent(&left{}, hegel.MinConcurrency(3), hegel.MaxConcurrency(2)), // want "is above MaxConcurrency"
	}
}

type names struct{}

func (*names) RulePush()           {} // want "rename it Rule_Push"
func (*names) Invarient_Sorted()   {} // want "rename it Invariant_Sorted"
func (*names) Rule_A_B_C()         {} // want "more than two parts"
func (*names) Rule_Read_Get()      {}
func (*names) Rule_Write_Get()     {} // want "are both rule Get"
func (*names) Invariant_Always_X() {}
func (*names) Invariant_X()        {} // want "are both invariant X"
func (*names) Gen_Missing()        {} // want "has no rule Missing"
func (*names) Post_Get()           {} // want "belongs on a model"

type signatures struct{}

func (*signatures) Rule_Put(string, int)   {}
func (*signatures) Pre_Put(int) error      { return nil }  // want "must return bool" "must take nothing, or"
func (*signatures) Gen_Put(int) string     { return "" }   // want "may take only" "must return the arguments"
func (*signatures) Invariant_Size(int) int { return 0 }    // want "may take only" "a bool or an error"
func (*signatures) Setup() bool            { return true } // want "nothing, or an error"
func (*signatures) Teardown(int)           {}              // want "may take only"

type tagged struct {
	A int              `hegel:"mni=1"`   // want "did you mean min"
	B int8             `hegel:"max=300"` // want "field B"
	C []string         `hegel:"min=1"`   // want "min does not apply"
	D time.Duration    `hegel:"max=5"`   // want "not a duration"
	E func()           `hegel:"gen"`     // want "cannot generate"
	F *hegel.Pool[int] // want "pointer to a Pool"
	G hegel.Pool[int]  `hegel:"shared"` // want "remove the tag"
	H store            `hegel:"sut"`
	I store            `hegel:"sut"`               // want "both tagged sut"
	_ struct{}         `hegel:"rule=Absent"`       // want "names nothing"
	_ struct{}         `hegel:"invariant=Absent"`  // want "names nothing"
	_ struct{}         `hegel:"invariant=Setup"`   // want "has a meaning already"
	_ struct{}         `hegel:"rule=Go,group=two"` // want "by its name and two by its tag"
	_ struct{}         `hegel:"rule=Go,weight=2"`  // want "two tags configure"
}

func (*tagged) Rule_One_Go() {}

type request struct{ Hooks map[string][]func() }

type id string

type arguments struct{ ids hegel.Pool[io.Closer] }

func (*arguments) Setup(io.Closer)       {} // want "cannot generate io.Closer"
func (*arguments) Rule_Close(io.Closer)  {}
func (*arguments) Rule_Send(*request)    {}              // want `request\).Hooks\[k\]\[i\]: cannot generate`
func (*arguments) Rule_Add(...*big.Int)  {}              // want "cannot generate big.Int"
func (*arguments) Rule_Test(*testing.T)  {}              // want `takes a \*testing.T`
func (*arguments) Pre_Test(hegel.T) bool { return true } // want "hegel.T by value"

type store struct{}

func (*store) Open() id          { return "" }
func (*store) Close(id)          {}
func (*store) Get(string) int    { return 0 }
func (*store) Any() (int, error) { return 0, nil }
func (*store) Len() int          { return 0 }

type modelled struct {
	Real  store `hegel:"sut"`
	Model model `hegel:"model"`
	ids   hegel.Pool[id]
}

func (*modelled) Rule_Peek() int  { return 0 } // want "which nothing would check"
func (*modelled) Gen_Get() string { return "" }

type model struct{}

func (model) Open() int            { return 0 }
func (model) Close(id)             {}              // want `it must take \(int\)`
func (model) Get(string) string    { return "" }   // want `return \(int\)`
func (model) Gen_Get() string      { return "" }   // want "both have Gen_Get"
func (model) Ready_Get() int       { return 0 }    // want "must return bool"
func (model) Post_Any(string) bool { return true } // want "the arguments and results"
func (model) Len() int             { return 0 }
func (model) Post_Len(int) bool    { return true } // want "takes its place"
func (model) Clear()               {}              // want "Clear has no rule"
func (model) Pre_Drop() bool       { return true } // want "has no rule Drop"
func (model) Precond_Get() bool    { return true } // want "on the model"

type mute struct {
	left
	Model struct{} `hegel:"model"` // want "no exported methods"
}

type generic[V any] struct{}

func (*generic[V]) Rule_Put(V) {} // want "cannot generate func"

type guarded struct{ left }

func (*guarded) Pre_Go() bool { return true } // want "cannot guard"

type (
	left      struct{}
	right     struct{}
	ambiguous struct {
		left
		right
	}
	off struct {
		left
		_ struct{} `hegel:"rule=Go,weight=0"`
	}
	uncallable struct {
		Real walker `hegel:"sut"`
	}
	walker struct{}
)

func (left) Rule_Go()      {}
func (right) Rule_Go()     {}
func (walker) Each(func()) {}
