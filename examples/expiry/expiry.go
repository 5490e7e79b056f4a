// Package expiry is a store of sessions that lapse, with a bug: a session that is renewed is still
// swept away at its first deadline.
package expiry

import (
	"sync"
	"time"
)

// Lifetime is how long a session lasts after it was last touched.
const Lifetime = 30 * time.Minute

// Sessions holds the users who are logged in. The zero value is ready to use.
type Sessions struct {
	live sync.Map
}

// Touch starts or renews a user's session.
func (s *Sessions) Touch(user string) {
	s.live.Store(user, true)
	time.AfterFunc(Lifetime, func() { s.live.Delete(user) })
}

// Live reports whether a user has a session.
func (s *Sessions) Live(user string) bool {
	_, ok := s.live.Load(user)
	return ok
}
