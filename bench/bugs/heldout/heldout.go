// Package heldout is the set of planted bugs to report on. It was written apart
// from the engine and the tuning set, and its difficulty was set with rapid alone.
//
// Do not tune hegel to these subjects, or change one because of how hegel does on it.
package heldout

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// Subjects is the whole set.
var Subjects = []bugs.Subject{
	backoffSubject, bookSubject, bookingsSubject, calendarSubject, chunksSubject, commentSubject,
	connectionsSubject, decoderSubject, dotsSubject, flowSubject, gapSubject, headersSubject, inodesSubject,
	leaseSubject, loggerSubject, lsmSubject, mountsSubject, mvccSubject, peekSubject, probingSubject,
	reassemblySubject, replaySubject, runsSubject, segmentsSubject, sheetSubject, snapshotSubject,
	statementSubject, stockSubject, topicSubject, uploadSubject, wheelSubject,
}

// A span is a range of integers, stated once for both tools.
type span[T ~int] struct{ lo, hi T }

func (s span[T]) use() hegel.Option { return hegel.Use(gen.Range(s.lo, s.hi)) }

func (s span[T]) rapid() *rapid.Generator[T] {
	return rapid.Map(rapid.IntRange(int(s.lo), int(s.hi)), func(n int) T { return T(n) })
}
