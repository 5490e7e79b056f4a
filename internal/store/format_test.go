package store

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel/engine"
)

// sample is the case in testdata/v1.txt and testdata/v1.token, which must read so for ever.
func sample() Case {
	pick := engine.PoolID(1, 0)
	return Case{
		Machine: "CacheTest", Rules: []string{"Open", "Put", "Get"}, Concurrent: true, Flaky: true,
		Tape: engine.Tape{
			{Kind: engine.Setup}, {Kind: engine.Int, Value: 2, Depth: 1},
			{Kind: engine.Call, Label: 1},
			{Kind: engine.List, Depth: 1}, {Kind: engine.Variant, Depth: 2}, {Kind: engine.Variant, Value: 1, Depth: 2},
			{Kind: engine.Group, Depth: 1}, {Kind: engine.Uint, Value: 7, Depth: 2},
			{Kind: engine.Float, Value: int64(math.Float64bits(0.5)), Depth: 2},
			{Kind: engine.List, Value: 1, Depth: 1},
			{Kind: engine.Round},
			{Kind: engine.Call, Value: 1, Label: 2, Depth: 1},
			{Kind: engine.Pick, Value: pick, Depth: 2}, {Kind: engine.Int, Value: -5, Depth: 2},
			{Kind: engine.Call, Value: 1, Label: 3, Worker: 1, Depth: 1},
			{Kind: engine.Pick, Value: pick, Depth: 2},
			{Kind: engine.Variant, Value: 1, Depth: 2}, {Kind: engine.Int, Value: 9, Depth: 3},
			{Kind: engine.Call, Value: 2, Label: 4}, {Kind: engine.Pick, Value: pick, Depth: 1},
		},
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestVersion1(t *testing.T) {
	text := read(t, "testdata/v1.txt")
	if got := string(encode(sample(), []string{"Get disagrees with the model"})); got != text {
		t.Errorf("wrote:\n%s", got)
	}
	if got, err := ParseToken(read(t, "testdata/v1.token")); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("token: %+v, %v", got, err)
	}
	if !strings.Contains(read(t, "../../docs/formats.md"), text) {
		t.Error("docs/formats.md does not show testdata/v1.txt")
	}
	for name, variant := range map[string]string{
		"clean":            text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(text, "\n", "\r"),
		"BOM":              "\ufeff" + text,
		"blank lines":      "\n" + strings.ReplaceAll(text, "\n", "\n\n"),
		"trailing spaces":  strings.ReplaceAll(text, "\n", " \t\n"),
		"tabs":             strings.ReplaceAll(text, " ", "\t"),
		"no final newline": strings.TrimSpace(text),
		"comments":         strings.ReplaceAll(text, "\n", " # end\n"),
	} {
		if got, err := decode(variant); err != nil || !reflect.DeepEqual(got, sample()) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAnyForestRoundTrips(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	names := []string{"Put", "join", "end", "type", "Größe", "", "a b\n\"#(", "Box[a/b.T]", "@1", "\xff"}
	values := []int64{0, 0, 1, -1, math.MinInt64, math.MaxInt64, int64(math.Float64bits(math.Inf(1)))}
	safe := regexp.MustCompile(`^h1_[\w-]+$`)
	for i := range 3000 {
		c := Case{Machine: names[rng.IntN(len(names))], Rules: names, Concurrent: i%2 == 0, Flaky: i%3 == 0}
		depth := -1
		for range rng.IntN(30) {
			depth = max(0, depth+1-rng.IntN(2)*rng.IntN(4))
			choice := engine.Choice{Kind: engine.Kind(rng.IntN(len(syntaxes))), Depth: uint16(depth), Value: values[rng.IntN(len(values))]}
			if choice.Kind == engine.Call {
				choice.Value, choice.Label, choice.Worker = rng.Int64N(int64(len(names))), rng.Uint32(), uint8(rng.IntN(2)*255)
			} else if rng.IntN(3) == 0 {
				choice.Value = int64(rng.Uint64())
			}
			c.Tape = append(c.Tape, choice)
		}
		text := string(encode(c, []string{"a\rend\u2028end\nend", ""}))
		got, err := decode(text)
		if i%20 == 0 && err == nil {
			token := Token(c)
			if got, err = ParseToken(token); !safe.MatchString(token) {
				t.Fatalf("token %s needs quoting", token)
			}
		}
		tape, bindErr := got.Bind(names)
		if errors.Join(err, bindErr) != nil || !slices.Equal(tape, c.Tape) ||
			got.Machine != c.Machine || got.Concurrent != c.Concurrent || got.Flaky != c.Flaky {
			t.Fatalf("%v, %v:\n%s\ngot  %v\nwant %v", err, bindErr, text, tape, c.Tape)
		}
	}
}

func TestBind(t *testing.T) {
	c := sample()
	c.Rules = append(c.Rules, "Unused")
	tape, err := c.Bind([]string{"New", "Get", "Put", "Open"})
	if err != nil || tape[2].Value != 3 || tape[11].Value != 2 || tape[18].Value != 1 || !slices.Equal(c.Tape, sample().Tape) {
		t.Errorf("got %v, %v", tape, err)
	}
	_, err = c.Bind([]string{"Open", "Get"})
	wantError(t, err, `rule "Put"`)
}

func TestDamagedText(t *testing.T) {
	const head = "hegel case 1\nmachine M\n"
	for text, want := range map[string]string{
		"":                                      "line 1: it is cut short",
		"<<<<<<< HEAD\n":                        `line 1: expected UTF-8 text that begins "hegel case 1"`,
		"hegel case 2 more\n":                   "version 2 and this hegel reads version 1: upgrade",
		"hegel case 1\nsetup\n":                 `line 2: expected "machine"`,
		head + "call Put\n":                     "line 3: expected the serial number",
		head + "call 1\n":                       "line 3: expected the name of a rule",
		head + "call 1 Put @256\n":              "line 3: expected a worker",
		head + "call 1 Put 1x\n":                `line 3: "1x" is not a step or a value`,
		head + "call 1 Put [1}\n":               `line 3: "}" is not`,
		head + "call 1 Put [1\ncall 2 Get\nend": `expected "]", to close what line 3 opens`,
		head + "call 1 Put [=x]\n":              "line 3: expected an integer",
		head + "round\nend\n":                   `line 4: expected "join"`,
		head + "end\nsetup\n":                   `line 4: there is text after "end"`,
		head + strings.Repeat("[", 1<<17):       "past the limit",
	} {
		_, err := decode(text)
		wantError(t, err, want)
	}
}

func TestTruncationIsDetected(t *testing.T) {
	text := strings.TrimSpace(read(t, "testdata/v1.txt"))
	for n := range len(text) {
		if c, err := decode(text[:n]); err == nil || c.Machine != "" && c.Machine != "CacheTest" {
			t.Errorf("%q reads as machine %q, error %v", text[:n], c.Machine, err)
		}
	}
}

func TestDamagedToken(t *testing.T) {
	token := Token(sample())
	for i := range len(token) {
		_, err := ParseToken(token[:i])
		wantError(t, err, "copy all of it")
		if token[i] != 'A' {
			_, err = ParseToken(token[:i] + "A" + token[i+1:])
			wantError(t, err, "copy all of it")
		}
	}
	_, err := ParseToken("h2_anything")
	wantError(t, err, "upgrade hegel")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestDecodingIsBounded(t *testing.T) {
	_, err := decodeFrom(endless{})
	wantError(t, err, "limit of 64 MiB")
}

// checkStable fails unless a case that was read is written and read back the same.
func checkStable(t *testing.T, c Case) {
	if again, err := decode(string(encode(c, nil))); err != nil || !reflect.DeepEqual(again, c) {
		t.Fatalf("%+v became %+v, %v", c, again, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(read(f, "testdata/v1.txt"))
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := decode(text); err == nil {
			checkStable(t, c)
		}
	})
}

func FuzzParseToken(f *testing.F) {
	f.Add(read(f, "testdata/v1.token"))
	f.Add(read(f, "testdata/v1.txt"))
	f.Fuzz(func(t *testing.T, s string) {
		// Packing gets the input past the checksum.
		for _, token := range []string{s, pack([]byte(s))} {
			if c, err := ParseToken(token); err == nil {
				checkStable(t, c)
			}
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	c := Case{Machine: "M", Rules: []string{"Put"}}
	for i := range 100_000 {
		c.Tape = append(c.Tape, engine.Choice{Kind: engine.Call, Label: uint32(i + 1)}, engine.Choice{Value: int64(i * i % 1000), Depth: 1})
	}
	for b.Loop() {
		if _, err := ParseToken(Token(c)); err != nil {
			b.Fatal(err)
		}
	}
}
