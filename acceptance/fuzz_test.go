package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/gotest"
)

// addInput writes a corpus file, as the fuzzer does when an input fails.
func addInput(t *testing.T, p *gotest.Package, target, data string) {
	t.Helper()
	dir := filepath.Join(p.Dir, "testdata", "fuzz", target)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "input"), fmt.Appendf(nil, "go test fuzz v1\n[]byte(%q)\n", data), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestAFuzzersFindIsShrunkSavedAndReplayed(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/fuzzed")
	p.Run("FuzzSafe", "-test.v").Passes("FuzzSafe/seed#9")

	const pull, turn = "\xfe\x00", "\xfe\x01"
	addInput(t, p, "FuzzSafe", "unused"+pull+"\x70"+turn+"\x51\x6b"+turn+"abc"+pull+"\x02"+pull+"\xd0\xd1\x04"+turn)
	found := p.Run("FuzzSafe").Fails("fuzzed_test.go:20: hegel: ", "(a fuzz input, shrunk from 5 steps to 2)",
		"1  Turn(81, 107)", "2  Pull(11)", "saved:  testdata/hegel/FuzzSafe/", "replay: go test -run '^FuzzSafe$' ")
	if err := os.RemoveAll(filepath.Join(p.Dir, "testdata", "fuzz")); err != nil {
		t.Fatal(err)
	}
	p.Run("FuzzSafe").Fails("(a saved failure)", "Pull(11)")
	gotest.Build(t, "testdata/fuzzed").Run("FuzzSafe", found.Find(`-hegel\.replay=[\w-]+`)).Fails("(replayed from a token)", "Pull(11)")
}

func TestFuzzingAProperty(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/fuzzed")
	addInput(t, p, "FuzzProperty", "\xfe\x00\x06ab\x9d")
	p.Run("FuzzProperty").Fails(`property([]byte("\x00\x00\x9d")) = false`)
}

func TestInputsThatFailAlikeAreReportedOnce(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/fuzzed")
	if out := p.Run("FuzzShallow").Fails("property(0)").Output; strings.Count(out, "hegel: ") != 1 || len(p.Saved()) != 1 {
		t.Errorf("saved %v after:\n%s", p.Saved(), out)
	}
	p.Run("FuzzUnusable").Fails("hegel: cannot test")
}

// decodedSteps returns the steps of an input as text, without the serial numbers that count them.
func decodedSteps(data []byte) (steps []string) {
	for _, c := range engine.Decode(data, 5) {
		if c.Depth == 0 {
			steps = append(steps, "")
		}
		steps[len(steps)-1] += fmt.Sprint(c.Value, " ")
	}
	return steps
}

func TestOneByteChangesAtMostTwoSteps(t *testing.T) {
	bytes := gen.Either(gen.Of[byte](), gen.OneOf[byte](engine.Separator))
	expectPass(t, hegel.CheckAll(func(head, tail []byte, b, other byte, insert bool) error {
		before, after := decodedSteps(slices.Concat(head, []byte{b}, tail)), decodedSteps(slices.Concat(head, []byte{other}, tail))
		if insert {
			before = decodedSteps(slices.Concat(head, tail))
		}
		for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
			before, after = before[1:], after[1:]
		}
		for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		if len(before) > 2 || len(after) > 2 {
			return fmt.Errorf("%q became %q", before, after)
		}
		return nil
	}, hegel.Use(bytes), hegel.Seed(1), hegel.Cases(20_000)))
}

type (
	decodedTree struct {
		Next  *decodedTree
		Kids  []decodedTree
		Small int8   `hegel:"min=-3,max=5"`
		Word  string `hegel:"alphabet=ab,minlen=1,maxlen=3"`
	}
	decodedID int
	// An inRange machine fails if a value is not one that its generator promises.
	inRange struct {
		IDs  hegel.Pool[decodedID]
		Rate float64 `hegel:"min=0.5,max=2"`
		made decodedID
	}
)

func (m *inRange) Invariant_Rate() bool { return m.Rate >= 0.5 && m.Rate <= 2 }
func (m *inRange) Rule_Make() decodedID { m.made++; return m.made }

func (m *inRange) Rule_Use(t *hegel.T, id decodedID, _ map[string]any, _ time.Time, _ float32) {
	even := hegel.Draw(t, gen.Filter(gen.Range[uint64](1<<63, 1<<63+9), func(n uint64) bool { return n%2 == 0 }))
	if id < 1 || id > m.made || even%2 != 0 || even-1<<63 > 9 {
		t.Fatal(id, even)
	}
}

func (m *inRange) Rule_Walk(t *hegel.T, tree decodedTree) {
	if tree.Small < -3 || tree.Small > 5 || len(tree.Word) < 1 || len(tree.Word) > 3 || strings.Trim(tree.Word, "ab") != "" {
		t.Fatal(tree)
	}
	for _, kid := range tree.Kids {
		m.Rule_Walk(t, kid)
	}
}

// Whatever the bytes, the values decoded from them keep to their generators.
func FuzzDecoder(f *testing.F) {
	for rule := range byte(3) {
		for _, b := range []byte{0, 2, 0x7e, 0xbf, 0xc0, 0xef, 0xff} {
			f.Add(append([]byte{b, engine.Separator, 0, engine.Separator, rule}, slices.Repeat([]byte{b}, 100)...))
		}
	}
	hegel.Fuzz(f, &inRange{})
}
