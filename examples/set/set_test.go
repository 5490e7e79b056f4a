//go:build bugs

package set

import (
	"slices"
	"testing"

	"github.com/hegel/hegel"
)

type Set []int // the code under test: a sorted slice

func (s *Set) Add(v int) {
	if i, found := slices.BinarySearch(*s, v); !found {
		*s = slices.Insert(*s, i, v)
	}
}

func (s *Set) Remove(v int) {
	if i, _ := slices.BinarySearch(*s, v); i < len(*s) {
		*s = slices.Delete(*s, i, i+1)
	}
}

type SetTest struct {
	set  Set
	want map[int]bool
}

func (m *SetTest) Rule_Add(v int)              { m.set.Add(v); m.want[v] = true }
func (m *SetTest) Rule_Remove(v int)           { m.set.Remove(v); delete(m.want, v) }
func (m *SetTest) Invariant_Always_Size() bool { return len(m.set) == len(m.want) }

func TestSet(t *testing.T) { hegel.Run(t, &SetTest{want: map[int]bool{}}) }
