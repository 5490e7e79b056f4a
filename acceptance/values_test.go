package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// shrinksTo checks that values of type V come to break ok, and shrink to want.
func shrinksTo[V any](t *testing.T, want string, ok func(V) bool) {
	t.Helper()
	f := expectFailure(t, hegel.CheckAll(ok, hegel.Seed(1), hegel.Cases(5000)))
	if got := fmt.Sprint(f.Steps[0].Args[0].(V)); got != want || len(f.Steps) != 1 {
		t.Errorf("%T shrank to %s, want %s:\n%v", ok, got, want, f)
	}
}

func TestParametersOfEveryTypeAreGeneratedAndShrunk(t *testing.T) {
	type point struct{ X, y int }
	shrinksTo(t, "true", func(v bool) bool { return !v })
	shrinksTo(t, "-128", func(v int8) bool { return v > -128 })
	shrinksTo(t, "1000", func(v int) bool { return v < 1000 })
	shrinksTo(t, "9223372036854775808", func(v uint64) bool { return v < 1<<63 })
	shrinksTo(t, "3", func(v uintptr) bool { return v < 3 })
	shrinksTo(t, "2", func(v float32) bool { return !(v >= 2) })
	shrinksTo(t, "(0+1i)", func(v complex128) bool { return !(imag(v) >= 1) })
	shrinksTo(t, "aa", func(v string) bool { return len([]rune(v)) < 2 })
	shrinksTo(t, "[0 0 0]", func(v []int) bool { return len(v) < 3 })
	shrinksTo(t, "[0 4]", func(v [2]int) bool { return v[1] < 4 })
	shrinksTo(t, "map[0:false 1:false]", func(v map[uint]bool) bool { return len(v) < 2 })
	shrinksTo(t, "<nil>", func(v *int) bool { return v != nil })
	shrinksTo(t, "&{5 0}", func(v *point) bool { return v == nil || v.X < 5 })
	shrinksTo(t, "{0 5}", func(v point) bool { return v.y < 5 })
	shrinksTo(t, "1s", func(v time.Duration) bool { return v < time.Second })
	shrinksTo(t, "", func(v any) bool { _, isInt := v.(int); return isInt })
	shrinksTo(t, "0", func(v any) bool { _, isString := v.(string); return isString })
	expectFailure(t, hegel.CheckAll(func(a, b time.Time) bool { return !a.Before(b) }, hegel.Seed(1)))
}

func TestTagsBoundGeneratedFields(t *testing.T) {
	type request struct {
		Size  int           `hegel:"min=-2,max=3"`
		Wait  time.Duration `hegel:"min=1s,max=1m"`
		Key   string        `json:"key" hegel:"alphabet=abc,minlen=1,maxlen=2"`
		Verb  string        `hegel:"oneof=get|put"`
		Items []bool        `hegel:"minlen=2,maxlen=4"`
		Body  io.Reader     `hegel:"-"`
	}
	seen := map[any]bool{}
	hegel.ForAll(t, func(r request) bool {
		seen[r.Size], seen[r.Verb], seen[r.Key] = true, true, true
		return r.Wait >= time.Second && r.Wait <= time.Minute && len(r.Items) >= 2 && len(r.Items) <= 4 && r.Body == nil &&
			strings.Trim(r.Key, "abc") == ""
	}, hegel.Seed(1), hegel.Cases(2000))
	if want := 6 + 2 + 3 + 9; len(seen) != want {
		t.Errorf("saw %v, want %d sizes, verbs and keys", seen, want)
	}
}

type partlyDrawn struct {
	idler
	Drawn uint `hegel:"gen"`
	Given uint
}

func (m *partlyDrawn) Invariant_Ordered() bool { return m.Drawn < m.Given }

func TestOnlyTaggedFieldsOfAMachineAreDrawn(t *testing.T) {
	expectFailure(t, checkSeeded(&partlyDrawn{Given: 42}), "partlyDrawn{Drawn: 42}")
}

// A keyedStore fails once a large key that was put is deleted and then looked up.
type keyedStore struct{ put, deleted []int }

func (m *keyedStore) Rule_Put(k int) { m.put = append(m.put, k) }
func (m *keyedStore) Rule_Delete(k int) {
	if slices.Contains(m.put, k) {
		m.deleted = append(m.deleted, k)
	}
}
func (m *keyedStore) Rule_Get(k int) error {
	if k >= 1_000_000 && slices.Contains(m.deleted, k) {
		return errors.New("found a deleted key")
	}
	return nil
}

func TestValuesRepeatWithinACaseAndShrinkTogether(t *testing.T) {
	expectTrace(t, checkSeeded(&keyedStore{}, hegel.Cases(5000)), "Put[1000000] Delete[1000000] Get[1000000]")
}

func TestUseGeneratesEveryValueOfItsType(t *testing.T) {
	type nested struct {
		Ints []int
		Text fmt.Stringer
	}
	hegel.ForAll(t, func(t *hegel.T, n int, v nested, f func() int) bool {
		ints := append(v.Ints, n, f(), hegel.Draw(t, gen.Of[[1]int]())[0])
		return slices.Min(ints) >= 7 && slices.Max(ints) <= 9 && v.Text.String() == "1s"
	}, hegel.Cases(100),
		hegel.Use(gen.Range(7, 9)),
		hegel.Use(gen.OneOf[fmt.Stringer](time.Second)),
		hegel.Use(gen.OneOf(func() int { return 8 })))

	expectTrace(t, checkSeeded(&distinctOf[int]{}, hegel.Use(gen.Range(7, 9))), "Add[7] Add[8]")
	expectTrace(t, checkSeeded(&distinctOf[int]{}), "Add[0] Add[1]") // it ends with its run
}

type stringerUser struct{}

func (stringerUser) Gen_Show() fmt.Stringer         { return time.Second }
func (stringerUser) Rule_Show(s fmt.Stringer) error { return errors.New("saw " + s.String()) }

func TestGenSuppliesWhatCannotBeGenerated(t *testing.T) {
	expectFailure(t, checkSeeded(&stringerUser{}), "Show(1s)", "saw 1s")
}

func TestDrawsShrinkAndShowInTheTrace(t *testing.T) {
	even := gen.Filter(gen.Range(0, 1000), func(n int) bool { return n%2 == 0 })
	pair := gen.Custom(func(s *gen.Source) string { return fmt.Sprint(even.Draw(s), gen.Regexp(`x[a-c]+`).Draw(s)) })
	expectFailure(t, checkSeeded(&scripted{rule: func(t *hegel.T) {
		if hegel.Draw(t, even) > 10 {
			t.Fatal(hegel.Draw(t, gen.Transform(pair, strings.ToUpper)))
		}
	}}), "drew 12", `drew "0XA"`)
}

func TestWaysForAPropertyToFail(t *testing.T) {
	for _, property := range []any{
		func(n uint) bool { return n < 5 },
		func(n uint) { _ = make([]int, 5)[n] },
		func(t testing.TB, n uint) {
			if n >= 5 {
				t.Fail()
			}
		},
		func(_ context.Context, n uint) error {
			if n >= 5 {
				return io.EOF
			}
			return nil
		},
	} {
		expectTrace(t, hegel.CheckAll(property, hegel.Seed(1)), "property[5]")
	}
}

func TestPropertyRunsOncePerCase(t *testing.T) {
	calls := 0
	hegel.ForAll(t, func(t *hegel.T, ok bool) { t.Assume(ok); calls++ }, hegel.Cases(30), hegel.Steps(9), hegel.Seed(1))
	if calls != 30 {
		t.Errorf("Cases(30) completed %d calls", calls)
	}
}

func TestUnusableProperties(t *testing.T) {
	for want, property := range map[string]any{
		"must be a function":                 &idler{},
		"such as func":                       nil,
		"a bool or an error":                 func(int) int { return 0 },
		"cannot generate":                    func(chan int) {},
		"every call in 3 cases was rejected": func(t *hegel.T) { t.SkipNow() },
	} {
		expectUsage(t, hegel.CheckAll(property, hegel.Cases(3)), want)
	}
}
