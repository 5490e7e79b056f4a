package registry

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tb"
)

// A Method is a method of the machine, its system or its model, or a plain function.
type Method struct {
	Name    string // as declared
	Layout  *call.Layout
	Params  []call.Slot // those that are generated
	Given   []call.Slot // those that hegel supplies: *T, testing.TB, context.Context
	Results []call.Slot

	holder   reflect.Type // of the variable that the method is called on; nil for a function
	kind     reflect.Kind // holder's
	indirect bool         // the holder is missing, a pointer or an interface
	fn       call.Func
	errs     bool // its last result is an error
	code     uintptr
	// bound holds fn for each dynamic type of an interface holder. It is copied on write.
	bound atomic.Pointer[map[reflect.Type]*call.Func]
	usual atomic.Pointer[binding] // the first of those types that is a pointer
}

// A binding is the function to call while an interface has a certain first word.
type binding struct {
	table raw.Addr
	fn    *call.Func
}

// The types of the parameters that hegel supplies.
var (
	TypeT       = reflect.TypeFor[*tb.T]()
	TypeTB      = reflect.TypeFor[testing.TB]()
	TypeContext = reflect.TypeFor[context.Context]()
)

// MethodSet returns the type whose methods can be called on a variable of type holder.
func MethodSet(holder reflect.Type) reflect.Type {
	if k := holder.Kind(); k == reflect.Pointer || k == reflect.Interface {
		return holder
	}
	return reflect.PointerTo(holder)
}

// NewMethod describes m, which belongs to the [MethodSet] of holder.
func NewMethod(holder reflect.Type, m reflect.Method) *Method {
	in := slices.Collect(m.Type.Ins())
	if holder.Kind() == reflect.Interface {
		in = slices.Insert(in, 0, nil)
	}
	in[0] = reflect.TypeFor[*byte]() // any pointer, so that dynamic types share a layout
	return newMethod(m.Name, holder, m.Func, call.NewLayout(in, slices.Collect(m.Type.Outs())))
}

var layouts sync.Map // of functions, by type: unlike methods, they are described anew for each run

// NewFunc describes a plain function.
func NewFunc(name string, fn reflect.Value) *Method {
	t := fn.Type()
	layout, ok := layouts.Load(t)
	if !ok {
		layout, _ = layouts.LoadOrStore(t, call.NewLayout(slices.Collect(t.Ins()), slices.Collect(t.Outs())))
	}
	return newMethod(name, nil, fn, layout.(*call.Layout))
}

func newMethod(name string, holder reflect.Type, fn reflect.Value, layout *call.Layout) *Method {
	m := &Method{Name: name, Layout: layout, Results: layout.Out, holder: holder}
	m.errs = len(m.Results) > 0 && IsError(m.Results[len(m.Results)-1].Type)
	params := layout.In
	if holder != nil {
		m.kind, params = holder.Kind(), params[1:]
	}
	m.indirect = holder == nil || MethodSet(holder) == holder
	for _, p := range params {
		if p.Type == TypeT || p.Type == TypeTB || p.Type == TypeContext {
			m.Given = append(m.Given, p)
		} else {
			m.Params = append(m.Params, p)
		}
	}
	if fn.IsValid() {
		m.fn, m.code = call.Bind(fn, layout), fn.Pointer()
	}
	return m
}

// IsError reports whether t is error, or another type whose values are errors or else nil.
func IsError(t reflect.Type) bool {
	k := t.Kind()
	return (k == reflect.Interface || k == reflect.Pointer || k == reflect.Slice || k == reflect.Map) && t.Implements(reflect.TypeFor[error]())
}

// On puts in frame the receiver for the variable at holder, and returns the function to call on it.
func (m *Method) On(holder, frame raw.Addr) *call.Func {
	if m.indirect {
		return m.resolve(holder, frame)
	}
	raw.Store(frame, holder)
	return &m.fn
}

// Warm touches the memory that [Method.On] will. The holder may still be a nil interface.
func (m *Method) Warm(holder, frame raw.Addr) {
	if m.kind != reflect.Interface || !raw.As[raw.Addr](holder).IsNil() {
		m.On(holder, frame)
	}
}

// resolve is [Method.On] where the address of the holder is not itself the receiver.
func (m *Method) resolve(holder, frame raw.Addr) *call.Func {
	switch m.kind {
	case reflect.Invalid:
		return &m.fn
	case reflect.Pointer:
		raw.Store(frame, *raw.As[raw.Addr](holder))
		return &m.fn
	}
	words, usual := raw.As[[2]raw.Addr](holder), m.usual.Load()
	if usual != nil && usual.table == words[0] {
		raw.Store(frame, words[1])
		return usual.fn
	}
	receiver := holder.Value(m.holder).Elem()
	if !receiver.IsValid() {
		panic(fmt.Sprintf("%s called on a nil %v", m.Name, m.holder))
	}
	if receiver.Kind() == reflect.Pointer && usual == nil {
		m.usual.Store(&binding{words[0], m.bind(receiver.Type())})
	} else if receiver.Kind() != reflect.Pointer {
		boxed := reflect.New(receiver.Type())
		boxed.Elem().Set(receiver)
		receiver = boxed
	}
	frame.Value(receiver.Type()).Set(receiver)
	return m.bind(receiver.Type())
}

func (m *Method) bind(receiver reflect.Type) *call.Func {
	known := m.bound.Load()
	if known != nil && (*known)[receiver] != nil {
		return (*known)[receiver]
	}
	method, _ := receiver.MethodByName(m.Name)
	more := map[reflect.Type]*call.Func{receiver: new(call.Bind(method.Func, m.Layout))}
	if known != nil {
		maps.Copy(more, *known)
	}
	m.bound.Store(&more)
	return more[receiver]
}

// Site returns the "path/file.go:line" of m's declaration, or "" if it cannot be found.
func (m *Method) Site() string {
	codes := []uintptr{m.code}
	if m.holder != nil && m.kind != reflect.Interface {
		codes = append(codes, declarations(m.holder, m.Name, 0)...)
	}
	for _, code := range codes {
		if f := runtime.FuncForPC(code); f != nil {
			if file, line := f.FileLine(f.Entry()); file != "<autogenerated>" {
				return fmt.Sprintf("%s:%d", file, line)
			}
		}
	}
	return ""
}

// declarations returns the code that a compiler's wrapper for the named method of t may lead to.
func declarations(t reflect.Type, name string, depth int) (codes []uintptr) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	for _, receiver := range []reflect.Type{t, reflect.PointerTo(t)} {
		if m, ok := receiver.MethodByName(name); ok && m.Func.IsValid() {
			codes = append(codes, m.Func.Pointer())
		}
	}
	if t.Kind() == reflect.Struct && depth < 8 {
		for f := range t.Fields() {
			if f.Anonymous {
				codes = append(codes, declarations(f.Type, name, depth+1)...)
			}
		}
	}
	return codes
}

// ReturnsError reports whether m's last result is an error.
func (m *Method) ReturnsError() bool { return m.errs }

// Err returns the last result in frame, of a method that [Method.ReturnsError].
func (m *Method) Err(frame raw.Addr) error {
	last := &m.Results[len(m.Results)-1]
	if raw.As[raw.Addr](last.In(frame)).IsNil() { // the first word of every such type
		return nil
	}
	return errorIn(last.Value(frame))
}

func errorIn(v reflect.Value) error {
	if v.Kind() == reflect.Slice && v.Len() == 0 || v.Kind() == reflect.Map && v.Len() == 0 {
		return nil // a list of no errors
	}
	return v.Interface().(error)
}

// Bool returns the first result in frame, which must be a bool.
func (m *Method) Bool(frame raw.Addr) bool { return *raw.As[bool](m.Results[0].In(frame)) }
