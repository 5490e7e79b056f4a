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
		shares{tiny: 7, small: 11, medium: 2, behind: 2, again: 12, recent: 2, peer: 4, lastPeer: 2, beside: 3, adjacent: 3, onward: 1, sweep: 1,
			edge: 3, constant: 5, wide: 2, uniform: 1, combined: 1, congruent: 1, foreign: 1},
		textShares{newText: 4, periodic: 1, worded: 1, sameText: 13, lastText: 1, peerText: 9, longer: 1, piece: 1, misspelt: 1})
	// Two or three values, so that every call meets every other.
	crowded = newMix(160, 3,
		shares{tiny: 54, small: 2, recent: 1, peer: 4, lastPeer: 3},
		textShares{newText: 1, sameText: 22, peerText: 8, longer: 1})
	// A dozen values, with their neighbours.
	dense = newMix(96, 4,
		shares{small: 37, tiny: 3, again: 12, peer: 4, lastPeer: 1, beside: 2, adjacent: 3, combined: 1, foreign: 1},
		textShares{newText: 2, sameText: 14, peerText: 14, longer: 1, piece: 1})
	// Values that differ, so that collections grow.
	spread = newMix(16, 16,
		shares{medium: 14, uniform: 14, wide: 17, constant: 4, again: 8, peer: 3, combined: 2, foreign: 2},
		textShares{newText: 23, periodic: 3, peerText: 3, longer: 2, joined: 1})
	// A narrow range has no constants, so there its values are mostly uniform.
	extreme = newMix(48, 24,
		shares{edge: 14, constant: 34, wide: 2, tiny: 5, behind: 1, recent: 1, peer: 3, beside: 3, congruent: 1},
		textShares{newText: 8, periodic: 5, worded: 6, lastText: 2, peerText: 9, longer: 1, joined: 1})
	related = newMix(128, 6,
		shares{small: 5, medium: 1, uniform: 1, wide: 2, again: 17, recent: 3, peer: 7, lastPeer: 4, beside: 5, adjacent: 7, combined: 5, congruent: 5, foreign: 2},
		textShares{newText: 2, worded: 1, sameText: 10, lastText: 2, peerText: 9, longer: 3, piece: 2, misspelt: 2, joined: 1})
	sorted = newMix(32, 8,
		shares{onward: 51, small: 2, again: 7, lastPeer: 1, adjacent: 3},
		textShares{newText: 19, longer: 5, misspelt: 2, peerText: 6})
	// Only what is there already, for the arguments that look things up or remove them.
	known = newMix(224, 6,
		shares{peer: 26, again: 21, lastPeer: 3, sweep: 9, small: 2, adjacent: 3},
		textShares{newText: 1, sameText: 10, lastText: 1, peerText: 19, piece: 1})
)

// A blend is a pair of mixes. Each argument of each rule keeps to one of the pair, so that Put may
// bring new keys while Delete brings old ones.
type blend struct {
	first, second *mix
	keyed         bool // first arguments, which tend to be keys, take the first mix and no others do
}

// blends are taken in turn by the first stretches of cases, and at random by the others.
var blends = [...]blend{
	{first: dense, second: dense},
	{first: extreme, second: extreme},
	{first: crowded, second: balanced, keyed: true},
	{first: extreme, second: related},
	{first: crowded, second: dense},
	{first: extreme, second: extreme},
	{first: sorted, second: known},
	{first: dense, second: dense},
	{first: crowded, second: balanced},
	{first: spread, second: known},
	{first: extreme, second: extreme},
	{first: crowded, second: crowded},
	{first: extreme, second: related},
	{first: crowded, second: balanced, keyed: true},
	{first: spread, second: spread},
	{first: dense, second: dense},
	{first: dense, second: extreme},
	{first: extreme, second: extreme},
	{first: related, second: related},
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
