//go:build !((amd64 || arm64) && gc)

package call

import (
	"reflect"

	"github.com/hegel/hegel/internal/raw"
)

// Elsewhere every call goes through reflect.
type direct struct{ call func(*direct, raw.Addr) }

func (*direct) prepare(reflect.Value, *Layout) {}
