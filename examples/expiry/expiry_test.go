//go:build bugs

package expiry_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/expiry"
)

type Deadlines struct{ until map[string]time.Time }

func (d *Deadlines) Touch(user string)     { d.until[user] = time.Now().Add(expiry.Lifetime) }
func (d *Deadlines) Live(user string) bool { return time.Now().Before(d.until[user]) }

type SessionsTest struct {
	Real  expiry.Sessions `hegel:"sut"`
	Model Deadlines       `hegel:"model"`
}

func (s *SessionsTest) Setup() { s.Model.until = map[string]time.Time{} }

func (s *SessionsTest) Rule_Wait(minutes uint8) {
	time.Sleep(time.Duration(minutes) * time.Minute)
	synctest.Wait() // for timers that are due at this very instant
}

func TestSessions(t *testing.T) { hegel.Run(t, &SessionsTest{}, hegel.VirtualTime()) }
