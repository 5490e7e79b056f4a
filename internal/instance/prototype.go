package instance

import (
	"bytes"
	"reflect"
	"runtime"
	"sync"

	"github.com/hegel/hegel/internal/raw"
)

// A failure may be confirmed on the prototype itself, which changes it. So that a later run with
// the same prototype does not start from there, what it was is kept for as long as it lives.
var spoilt sync.Map // address to spoiling

type spoiling struct {
	pristine reflect.Value
	after    []byte // the prototype's fingerprint; any other is its owner's doing
}

// CopyFactory returns a Factory of copies of the struct that prototype points to.
func CopyFactory(prototype reflect.Value) Factory {
	pristine, ok := beforeSpoiling(prototype)
	if !ok {
		pristine = prototypes.Clone(prototype)
	}
	return Factory{Prototype: prototype, pristine: pristine}
}

func beforeSpoiling(prototype reflect.Value) (pristine reflect.Value, ok bool) {
	known, _ := spoilt.Load(prototype.Pointer())
	s, ok := known.(spoiling)
	return s.pristine, ok && s.pristine.Type() == prototype.Type() && bytes.Equal(s.after, fingerprint(prototype))
}

func fingerprint(prototype reflect.Value) []byte {
	text, _ := prototypes.Fingerprint(nil, prototype)
	return text
}

// fromPrototype returns the machine of a case: a copy, or the prototype if that is wanted and unspoilt.
func (in *Instance) fromPrototype() raw.Addr {
	if f := &in.Factory; in.Original {
		if _, isSpoilt := beforeSpoiling(f.Prototype); !isSpoilt {
			in.spoils = true
			return raw.Target(f.Prototype)
		}
	}
	if in.mould == nil {
		in.mould = prototypes.Mould(in.Factory.pristine)
	}
	return raw.Target(in.mould.Cast())
}

// noteSpoiling follows a case that has run on the prototype.
func (f *Factory) noteSpoiling() {
	key := f.Prototype.Pointer()
	if _, known := spoilt.Swap(key, spoiling{f.pristine, fingerprint(f.Prototype)}); !known {
		runtime.AddCleanup(raw.As[byte](raw.Target(f.Prototype)), func(key uintptr) { spoilt.Delete(key) }, key)
	}
}
