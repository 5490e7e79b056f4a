package vet_test

import (
	"fmt"
	"slices"

	"github.com/hegel/hegel"
)

type SortedList struct {
	_     struct{} `hegel:"rule=Insert"`
	_     struct{} `hegel:"invariant=Sorted,always"`
	items []int
}

func (l *SortedList) Insert(v int) {
	i, _ := slices.BinarySearch(l.items, v)
	l.items = slices.Insert(l.items, i, v)
}

func (l *SortedList) Sorted() bool { return slices.IsSorted(l.items) }

// Tags name rules and invariants for projects whose linters forbid underscores.
func Example_tags() {
	fmt.Println(hegel.Check(&SortedList{}, hegel.Cases(10)))
	// Output: <nil>
}
