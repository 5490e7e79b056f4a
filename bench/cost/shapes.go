package cost

import (
	"github.com/leanovate/gopter"
	gopgen "github.com/leanovate/gopter/gen"
	"pgregory.net/rapid"
)

// Every machine has two rules, so that choosing one is part of the cost.

type noArguments struct {
	Meter *meter `hegel:"shared"`
}

func (m *noArguments) Rule_A() { m.Meter.calls++ }
func (m *noArguments) Rule_B() { m.Meter.calls++ }

type twoInts struct {
	Meter *meter `hegel:"shared"`
}

func (m *twoInts) Rule_A(_, _ int) { m.Meter.calls++ }
func (m *twoInts) Rule_B(a, b int) { m.Rule_A(a, b) }

type text struct {
	Meter *meter `hegel:"shared"`
}

func (m *text) Rule_A(s string, b []byte) {
	m.Meter.calls++
	m.Meter.length(len(s))
	m.Meter.length(len(b))
}
func (m *text) Rule_B(s string, b []byte) { m.Rule_A(s, b) }

type order struct {
	Item     string `hegel:"alphabet=abcdef,minlen=1,maxlen=8"`
	Quantity int    `hegel:"min=1,max=100"`
	Side     string `hegel:"oneof=buy|sell"`
	Urgent   bool
}

type tagged struct {
	Meter *meter `hegel:"shared"`
}

func (m *tagged) Rule_A(o order) { m.Meter.calls++; m.Meter.length(len(o.Item)) }
func (m *tagged) Rule_B(o order) { m.Rule_A(o) }

// shape is one signature of rule, as each tool's users would write it. The
// peers' generators are built once, outside the rules, which is their fastest use.
type shape struct {
	name   string
	hegel  func(*meter) any
	rapid  func(*meter) func(*rapid.T)
	gopter func(*meter) gopter.Gen
}

var shapes = []shape{
	{
		"no arguments",
		func(m *meter) any { return &noArguments{m} },
		func(m *meter) func(*rapid.T) { return func(*rapid.T) { (&noArguments{m}).Rule_A() } },
		func(m *meter) gopter.Gen { return gopgen.Const(command((&noArguments{m}).Rule_A)) },
	},
	{
		"two ints",
		func(m *meter) any { return &twoInts{m} },
		func(m *meter) func(*rapid.T) {
			ints := rapid.Int()
			return func(t *rapid.T) { (&twoInts{m}).Rule_A(ints.Draw(t, "a"), ints.Draw(t, "b")) }
		},
		func(m *meter) gopter.Gen {
			return commandOf(func(v []any) { (&twoInts{m}).Rule_A(v[0].(int), v[1].(int)) }, gopgen.Int(), gopgen.Int())
		},
	},
	{
		"string and []byte",
		func(m *meter) any { return &text{m} },
		func(m *meter) func(*rapid.T) {
			s, b := rapid.String(), rapid.SliceOf(rapid.Byte())
			return func(t *rapid.T) { (&text{m}).Rule_A(s.Draw(t, "s"), b.Draw(t, "b")) }
		},
		func(m *meter) gopter.Gen {
			return commandOf(func(v []any) { (&text{m}).Rule_A(v[0].(string), v[1].([]byte)) },
				gopgen.AnyString(), gopgen.SliceOf(gopgen.UInt8()))
		},
	},
	{
		"tagged struct",
		func(m *meter) any { return &tagged{m} },
		func(m *meter) func(*rapid.T) {
			item := rapid.StringOfN(rapid.RuneFrom([]rune("abcdef")), 1, 8, -1)
			quantity, side, urgent := rapid.IntRange(1, 100), rapid.SampledFrom([]string{"buy", "sell"}), rapid.Bool()
			return func(t *rapid.T) {
				(&tagged{m}).Rule_A(order{item.Draw(t, "item"), quantity.Draw(t, "quantity"), side.Draw(t, "side"), urgent.Draw(t, "urgent")})
			}
		},
		func(m *meter) gopter.Gen {
			// gopter has no bounded length, so the item is a prefix of eight letters.
			return commandOf(func(v []any) {
				(&tagged{m}).Rule_A(order{string(v[0].([]rune)[:v[1].(int)]), v[2].(int), v[3].(string), v[4].(bool)})
			}, gopgen.SliceOfN(8, gopgen.RuneRange('a', 'f')), gopgen.IntRange(1, 8),
				gopgen.IntRange(1, 100), gopgen.OneConstOf("buy", "sell"), gopgen.Bool())
		},
	},
}
