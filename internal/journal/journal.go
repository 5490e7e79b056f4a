// Package journal records what user code logged, drew and pooled, for the trace of a case.
package journal

import (
	"reflect"
	"sync"

	"github.com/hegel/hegel/internal/raw"
)

// A Kind is what a Note is about.
type Kind uint8

const (
	Logged Kind = iota
	Errored
	Drew
	Picked // from a pool
	Took
	Added
)

// A Note is one line under a call in the trace.
type Note struct {
	Serial uint32 // of the call, or 0 for Setup
	Kind   Kind
	Stage  Stage
	Name   int32 // of a pooled value: 1 is v1
	Text   string

	value any
	word  uint64 // the value, if value is only a nil pointer to its type; this spares an allocation
	small bool
}

// A Stage is the part of a case in which a note was made.
type Stage uint8

const (
	Setup Stage = iota
	Steps
	Generating // the arguments of a call, in a Gen_
)

// Of returns a note that holds v.
func Of[T any](kind Kind, v T) Note {
	if k := reflect.TypeFor[T]().Kind(); k < reflect.Bool || k > reflect.Float64 {
		return Note{Kind: kind, value: v}
	}
	n := Note{Kind: kind, value: (*T)(nil), small: true}
	*raw.As[T](raw.Of(&n.word)) = v
	return n
}

// Value returns what the note holds.
func (n *Note) Value() reflect.Value {
	if n.small {
		return raw.Of(&n.word).Value(reflect.TypeOf(n.value).Elem())
	}
	return reflect.ValueOf(n.value)
}

// A Journal belongs to one worker, so that workers share no lock. Its own is for goroutines that
// the worker's calls start.
type Journal struct {
	mu    sync.Mutex
	notes []Note
	stage Stage
	text  int
}

// maxText bounds the logs kept for a case. Past it, the older half is dropped.
const maxText = 8 << 20

// Add appends a note about the call with the given serial number.
func (j *Journal) Add(serial uint32, n Note) {
	j.mu.Lock()
	n.Serial, n.Stage = serial, j.stage
	j.notes = append(j.notes, n)
	if j.text += len(n.Text); j.text > maxText {
		for i := 0; j.text > maxText/2 && i < len(j.notes)-1; i++ {
			j.text -= len(j.notes[i].Text)
			j.notes[i].Text = ""
		}
	}
	j.mu.Unlock()
}

// Begin starts a stage. The Setup stage starts a new case.
func (j *Journal) Begin(stage Stage) {
	j.mu.Lock()
	if j.stage = stage; stage == Setup {
		clear(j.notes)
		j.notes, j.text = j.notes[:0], 0
	}
	j.mu.Unlock()
}

// Notes returns a copy of the notes of this case.
func (j *Journal) Notes() []Note {
	j.mu.Lock()
	defer j.mu.Unlock()
	return append([]Note(nil), j.notes...)
}
