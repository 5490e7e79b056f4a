//go:build !((amd64 || arm64) && gc)

package call

import "github.com/hegel/hegel/internal/raw"

// Elsewhere every call goes through reflect.
type registers struct{ direct func(*Func, raw.Addr) }

func (*Layout) assign() {}
