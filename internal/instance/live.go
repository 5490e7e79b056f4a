package instance

import (
	"reflect"
	"sync"

	"github.com/hegel/hegel/internal/deep"
)

var results = deep.New(deep.Shared{Field: IsShared, Type: Live})

// Live reports whether t points to an object with a lock of its own. Other workers may rightly be
// changing such a result, so it cannot be copied when it is returned.
func Live(t reflect.Type) bool { return t.Kind() == reflect.Pointer && holdsLock(t.Elem()) }

func holdsLock(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for i := range t.NumField() {
		if holdsLock(t.Field(i).Type) {
			return true
		}
	}
	return t == reflect.TypeFor[sync.Mutex]() || t == reflect.TypeFor[sync.RWMutex]()
}

// Uncopied reports whether results of type t are kept as they are.
func (b *Blueprint) Uncopied(t reflect.Type) bool { return b.PoolOf(t) >= 0 || Live(t) }
