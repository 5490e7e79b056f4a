// Package fuzzing has a bug behind nested conditions, which coverage guidance finds one at a time
// and random search does not find at all.
package fuzzing

import "errors"

// A Session is the receiving end of a small protocol.
type Session struct {
	greeted, compressed bool
	window              []byte
}

// Receive handles one frame. It has a bug.
func (s *Session) Receive(kind, flags, size uint8) error {
	switch {
	case kind == 'H':
		if flags == 0x2b {
			s.greeted = true
		}
	case kind == 'Z' && s.greeted:
		if flags == 0x59 {
			s.compressed = true
		}
	case kind == 'D' && s.compressed:
		if flags == 0x6d {
			if size == 0x47 {
				s.window[size] = 0 // the window was never made
			}
		}
	default:
		return errors.New("unexpected frame")
	}
	return nil
}
