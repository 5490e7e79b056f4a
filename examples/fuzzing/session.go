// Package fuzzing has a bug behind nested conditions, which coverage guidance finds one at a time
// and random search must guess all at once.
package fuzzing

import "errors"

// The kinds of frame, and their flags.
const (
	hello, login, compress, data = 7, 12, 5, 10

	version, token, deflate, final = 3, 9, 14, 6
)

type stage int

const (
	fresh stage = iota
	greeted
	trusted
	compressed
)

// A Session is the receiving end of a small protocol. A frame that is out of place resets it.
type Session struct {
	stage  stage
	window []byte
}

// Receive handles one frame. It has a bug.
func (s *Session) Receive(kind, flags uint8) error {
	switch {
	case s.stage == fresh && kind == hello && flags == version:
		s.stage = greeted
	case s.stage == greeted && kind == login && flags == token:
		s.stage = trusted
	case s.stage == trusted && kind == compress && flags == deflate:
		s.stage = compressed // should make the window
	case s.stage == compressed && kind == data && flags == final:
		s.window[0] = flags
	default:
		s.stage = fresh
		return errors.New("unexpected frame")
	}
	return nil
}
