package concurrent

import "sync"

// A Session can be closed and opened again. Both report whether they changed anything.
type Session interface {
	Close() bool
	Reopen() bool
}

type sessionModel struct{ closed bool }

func (m *sessionModel) Close() bool  { was := m.closed; m.closed = true; return !was }
func (m *sessionModel) Reopen() bool { was := m.closed; m.closed = false; return was }

func (m sessionModel) clone() sessionModel       { return m }
func (m sessionModel) equal(o sessionModel) bool { return m == o }

var sessions = family[Session, sessionModel]{ops: []op[Session]{
	func(s Session, _, _ int) result { return result{ok: s.Close()} },
	func(s Session, _, _ int) result { return result{ok: s.Reopen()} },
}}

// A session with the bug closes its channel under the read lock.
type session struct {
	mu      sync.RWMutex
	closing sync.Locker
	done    chan struct{}
}

func newSession(bug bool) Session {
	s := &session{done: make(chan struct{})}
	if s.closing = &s.mu; bug {
		s.closing = s.mu.RLocker()
	}
	return s
}

func (s *session) closed() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

func (s *session) Close() bool {
	s.closing.Lock()
	defer s.closing.Unlock()
	if s.closed() {
		return false
	}
	close(s.done)
	return true
}

func (s *session) Reopen() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed() {
		return false
	}
	s.done = make(chan struct{})
	return true
}
