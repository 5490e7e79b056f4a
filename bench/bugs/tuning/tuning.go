// Package tuning holds the subjects that hegel's search and shrinker may be
// tuned on. Figures to quote come from a set that was written apart.
package tuning

import "github.com/hegel/hegel/bench/bugs"

// Subjects is the set.
var Subjects = []bugs.Subject{
	// Wrap-around, tombstones, rebalancing and growth.
	ringSubject, tombstoneSubject, heapSubject, avlSubject, rehashSubject, linkedSubject,
	// Protocols, transactions and iterators.
	savepointSubject, walSubject, voteSubject, cursorSubject, pagesSubject, breakerSubject, redoSubject,
	// Aliasing and handles.
	aliasSubject, slabSubject,
	// Long runs.
	batchSubject, historySubject,
	// Keys and values that must repeat.
	lruSubject, unionSubject, windowSubject, quotaSubject,
	// Related arguments.
	bankSubject, spansSubject, ttlSubject, limiterSubject,
	// Boundary values.
	varintSubject, serialSubject, bitsetSubject, gaugeSubject,
	// Text.
	backspaceSubject, escapeSubject, crlfSubject, trieSubject,
}
