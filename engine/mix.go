package engine

// A way is one way to invent a number.
type way uint8

const (
	tiny      way = iota // one of the first 3 points of the type's grid
	small                // of 10
	medium               // of 100
	behind               // one of the points before its origin
	again                // any earlier value
	recent               // one of the last few
	peer                 // what an earlier call had in this place among its arguments
	lastPeer             // what one of the last two had
	beside               // a recent value, plus or minus one
	adjacent             // the grid point on either side of an earlier value
	onward               // the grid point after the latest peer, which makes sorted runs
	uniform              // anywhere in the range
	sweep                // the earlier values in turn
	edge                 // an end of the range
	constant             // a power of two or ten, or next to one
	wide                 // of any magnitude, but mostly of one
	combined             // the sum or difference of earlier values
	congruent            // an earlier value, plus a power of two or ten
	foreign              // a recent length, or a number of another type
	ways
)

// A textWay is one way to invent a text.
type textWay uint8

const (
	newText  textWay = iota
	periodic         // a few characters, over and over
	worded           // of the alphabet's words
	sameText         // any earlier one
	lastText         // one of the last few
	peerText         // as for numbers
	longer           // an earlier one with more at its end
	piece            // a prefix, a suffix or a middle
	misspelt         // with one character changed
	joined           // two earlier ones
	textWays
)

// A mix gives each way its share of the draws. A bug needs several things at once, so it is found
// sooner by cases that each lean hard one way than by cases that all have a little of everything.
type mix struct {
	numbers [64]recipe
	texts   [32]textWay
	repeat  uint8 // how many in 256 structs and collections repeat an earlier one
	reach   uint8 // the usual limit to a length
}

type (
	shares     [ways]int
	textShares [textWays]int
)

var (
	// A little of everything, so that no combination is out of reach.
	balanced = newMix(80, 10,
		shares{tiny: 4, small: 10, medium: 4, behind: 3, again: 6, recent: 4, peer: 5, lastPeer: 3, beside: 3, adjacent: 2, onward: 1, sweep: 1,
			edge: 3, constant: 4, wide: 3, uniform: 2, combined: 2, congruent: 2, foreign: 2},
		textShares{newText: 11, periodic: 1, worded: 2, sameText: 3, lastText: 3, peerText: 4, longer: 3, piece: 2, misspelt: 2, joined: 1})
	// Two or three values, so that every call meets every other.
	crowded = newMix(160, 3,
		shares{tiny: 44, small: 2, recent: 4, peer: 6, lastPeer: 8},
		textShares{newText: 2, sameText: 8, lastText: 4, peerText: 17, longer: 1})
	// A dozen values, with their neighbours.
	dense = newMix(96, 4,
		shares{small: 40, tiny: 2, again: 6, peer: 6, lastPeer: 2, beside: 2, adjacent: 2, combined: 2, foreign: 2},
		textShares{newText: 9, sameText: 4, lastText: 2, peerText: 8, longer: 4, piece: 3, misspelt: 2})
	// Values that differ, so that collections grow.
	spread = newMix(16, 16,
		shares{medium: 16, uniform: 16, wide: 20, constant: 2, again: 3, peer: 3, combined: 2, foreign: 2},
		textShares{newText: 27, periodic: 2, peerText: 1, longer: 1, joined: 1})
	extreme = newMix(48, 24,
		shares{edge: 16, constant: 26, wide: 4, tiny: 4, behind: 2, recent: 3, peer: 3, beside: 4, congruent: 2},
		textShares{newText: 15, periodic: 4, worded: 6, lastText: 2, peerText: 2, longer: 1, joined: 2})
	related = newMix(128, 6,
		shares{small: 4, medium: 2, uniform: 2, wide: 3, again: 8, recent: 6, peer: 8, lastPeer: 6, beside: 5, adjacent: 4, combined: 6, congruent: 7, foreign: 3},
		textShares{newText: 4, worded: 1, sameText: 4, lastText: 4, peerText: 6, longer: 5, piece: 4, misspelt: 3, joined: 1})
	sorted = newMix(32, 8,
		shares{onward: 54, small: 2, again: 4, lastPeer: 2, adjacent: 2},
		textShares{newText: 24, longer: 4, misspelt: 2, peerText: 2})
	// Only what is there already, for the arguments that look things up or remove them.
	known = newMix(224, 6,
		shares{peer: 32, again: 10, lastPeer: 6, sweep: 12, small: 2, adjacent: 2},
		textShares{newText: 1, sameText: 6, lastText: 3, peerText: 21, piece: 1})
)

// blends are the pairs of mixes that cases take in turn. Each argument of each rule keeps to one of
// the pair, so that Put may bring new keys while Delete brings old ones.
var blends = [...][2]*mix{
	{balanced, balanced}, {dense, dense}, {crowded, crowded}, {extreme, extreme}, {spread, known},
	{related, related}, {crowded, dense}, {spread, spread}, {sorted, known}, {extreme, related}, {crowded, balanced},
}

func newMix(repeat, reach uint8, numbers shares, texts textShares) *mix {
	m := &mix{repeat: repeat, reach: reach}
	var table [len(m.numbers)]way
	apportion(table[:], numbers[:])
	for i, w := range table {
		m.numbers[i] = recipes[w]
		m.numbers[i].way = w
	}
	apportion(m.texts[:], texts[:])
	return m
}

// apportion fills table with each index of shares, as often as its share of their sum.
func apportion[W ~uint8](table []W, shares []int) {
	var all []W
	for w, share := range shares {
		for range share {
			all = append(all, W(w))
		}
	}
	for i := range table {
		table[i] = all[i*len(all)/len(table)]
	}
}
