package gen_test

import (
	"fmt"
	"go/parser"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// holds reports whether property is true of a hundred values from g.
func holds[T any](g gen.Generator[T], property func(T) bool) bool {
	return hegel.CheckAll(func(t *hegel.T) error {
		if v := hegel.Draw(t, g); !property(v) {
			return fmt.Errorf("false for %v", v)
		}
		return nil
	}, hegel.Seed(1), hegel.Cases(100)) == nil
}

func ExampleOf() {
	type Order struct {
		Item     string `hegel:"oneof=tea|cake"`
		Quantity int    `hegel:"min=1,max=9"`
	}
	fmt.Println(holds(gen.Of[Order](), func(o Order) bool { return o.Quantity > 0 }))
	// Output: true
}

func ExampleRange() {
	waits := gen.Range(time.Second, time.Minute)
	fmt.Println(holds(waits, func(d time.Duration) bool { return d <= time.Minute }))
	fmt.Println(holds(waits, func(d time.Duration) bool { return d < time.Minute }))
	// Output:
	// true
	// false
}

func ExampleOneOf() {
	methods := gen.OneOf("GET", "PUT", "DELETE")
	fmt.Println(holds(methods, func(m string) bool { return m == strings.ToUpper(m) }))
	// Output: true
}

func ExampleString() {
	paths := gen.String("a./", 1, 8)
	fmt.Println(holds(paths, func(p string) bool { return len(path.Clean(p)) <= len(p) }))
	// Output: true
}

func ExampleRegexp() {
	decimals := gen.Regexp(`-?[1-9]\d{0,5}\.\d+`)
	fmt.Println(holds(decimals, func(text string) bool {
		_, err := strconv.ParseFloat(text, 64)
		return err == nil
	}))
	// Output: true
}

func ExampleSlice() {
	rolls := gen.Slice(gen.Range(1, 6), 1, 10)
	fmt.Println(holds(rolls, func(dice []int) bool { return slices.Max(dice) <= 6 }))
	// Output: true
}

func ExampleMap() {
	stock := gen.Map(gen.OneOf("tea", "cake", "jam"), gen.Range(0, 99), 2, 3)
	fmt.Println(holds(stock, func(m map[string]int) bool { return len(slices.Sorted(maps.Keys(m))) >= 2 }))
	// Output: true
}

func ExampleEither() {
	statuses := gen.Either(gen.Range(200, 204), gen.Range(500, 504))
	fmt.Println(holds(statuses, func(code int) bool { return code/100 == 2 || code/100 == 5 }))
	// Output: true
}

func ExampleTransform() {
	addresses := gen.Transform(gen.Of[[4]byte](), netip.AddrFrom4)
	fmt.Println(holds(addresses, func(a netip.Addr) bool { return netip.MustParseAddr(a.String()) == a }))
	// Output: true
}

func ExampleFilter() {
	divisors := gen.Filter(gen.Of[int](), func(n int) bool { return n != 0 })
	fmt.Println(holds(divisors, func(n int) bool { return 7/n*n+7%n == 7 }))
	// Output: true
}

func ExampleCustom() {
	type Span struct{ Start, End int }
	spans := gen.Custom(func(s *gen.Source) Span {
		start := gen.Range(0, 100).Draw(s)
		return Span{start, gen.Range(start, 100).Draw(s)}
	})
	fmt.Println(holds(spans, func(s Span) bool { return s.Start <= s.End }))
	// Output: true
}

// Branch with Either, which knows how to stop a value that has grown enough.
func ExampleCustom_recursive() {
	var expr gen.Generator[string]
	sum := gen.Custom(func(s *gen.Source) string { return "(" + expr.Draw(s) + "+" + expr.Draw(s) + ")" })
	expr = gen.Either(gen.OneOf("x", "1"), sum)
	fmt.Println(holds(expr, func(text string) bool {
		_, err := parser.ParseExpr(text)
		return err == nil
	}))
	// Output: true
}
