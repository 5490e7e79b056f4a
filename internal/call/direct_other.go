//go:build !((amd64 || arm64) && gc)

package call

import "github.com/hegel/hegel/internal/raw"

// Elsewhere every call goes through reflect.
type registers struct{}

func (*Layout) assign() {}

// Call passes the arguments in frame to the function, and stores its results there.
func (f *Func) Call(frame raw.Addr) { f.reflectCall(frame) }
