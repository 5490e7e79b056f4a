package acceptance_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/gotest"
)

// A slope reports scores only if it is true.
type slope bool

func (s slope) score(t *hegel.T, score float64) {
	if s {
		t.Target(score)
	}
}

// A safe opens to one sequence of digits, and a wrong one jams it.
type safe struct {
	slope
	dialled int
	jammed  bool
}

const combination = "31415926535897932384"

func (s *safe) Rule_Knock() {}

func (s *safe) Rule_Dial(t *hegel.T) {
	digit := hegel.Draw(t, gen.Range[byte]('0', '9'))
	if s.jammed = s.jammed || digit != combination[s.dialled]; !s.jammed {
		s.dialled++
	}
	if s.score(t, float64(s.dialled)); s.dialled == len(combination) {
		t.Fatal("open")
	}
}

// A rover fails at one far place. Its score comes from an invariant.
type rover struct {
	slope
	x, y float64
}

func (r *rover) Rule_East(n int16)  { r.x += float64(n) }
func (r *rover) Rule_North(n int16) { r.y += float64(n) }

func (r *rover) Invariant_Always_Lost(t *hegel.T) bool {
	distance := math.Hypot(r.x-123_457, r.y+76_543)
	r.score(t, -distance)
	return distance > 0
}

// needles are bugs far beyond the reach of chance, each with a score that leads to it.
var needles = map[string]func(slope, ...hegel.Option) error{
	"sequence of calls": func(s slope, opts ...hegel.Option) error { return hegel.Check(&safe{slope: s}, opts...) },
	"sum of arguments":  func(s slope, opts ...hegel.Option) error { return hegel.Check(&rover{slope: s}, opts...) },
	"two integers": func(s slope, opts ...hegel.Option) error {
		return hegel.CheckAll(func(t *hegel.T, a, b int64) bool {
			distance := math.Abs(float64(a)-123_456_789) + math.Abs(float64(b)+987_654)
			s.score(t, -distance)
			return distance > 0
		}, opts...)
	},
	"float": func(s slope, opts ...hegel.Option) error {
		return hegel.CheckAll(func(t *hegel.T, x float64) bool {
			distance := math.Abs(x - 1000*math.Pi)
			s.score(t, -distance)
			return !(distance < 1e-9)
		}, opts...)
	},
	"text": func(s slope, opts ...hegel.Option) error {
		return hegel.CheckAll(func(t *hegel.T, text string) bool {
			word := "Sesame"
			for !strings.HasPrefix(text, word) {
				word = word[:len(word)-1]
			}
			s.score(t, float64(len(word))-float64(len(text))/1000)
			return word != "Sesame"
		}, opts...)
	},
}

func TestTargetFindsWhatPlainSearchMisses(t *testing.T) {
	for name, check := range needles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectPass(t, check(false, hegel.Seed(1), hegel.Cases(10_000)))
			expectFailure(t, check(true, hegel.Seed(1), hegel.Cases(1_000_000)))
		})
	}
}

func TestParallelClimbsToTheSameVerdict(t *testing.T) {
	for _, name := range []string{"sequence of calls", "two integers"} {
		verdict := func(n int) string {
			return expectFailure(t, needles[name](true, hegel.Seed(2), hegel.Cases(1_000_000), hegel.Parallel(n))).Error()
		}
		if alone, together := verdict(1), verdict(4); alone != together {
			t.Errorf("alone:\n%s\nin parallel:\n%s", alone, together)
		}
	}
}

func TestClimbingKeepsToRangesAndSteps(t *testing.T) {
	for name, check := range map[string]func(any) error{
		"in sequence": func(m any) error { return checkSeeded(m, hegel.Steps(5), hegel.Cases(3000)) },
		"in rounds":   func(m any) error { return checkRounds(m, hegel.Steps(5), hegel.Cases(300), hegel.MaxConcurrency(1)) },
	} {
		var calls, sum int
		err := check(&scripted{
			setup: func(*hegel.T) { calls, sum = 0, 0 },
			rule: func(t *hegel.T) {
				for _, n := range hegel.Draw(t, gen.Slice(gen.Range(3, 9), 1, 2)) {
					if sum += n; n < 3 || n > 9 {
						t.Fatalf("drew %d", n)
					}
				}
				calls++
				t.Target(float64(sum))
				if most := map[bool]int{true: 5, false: 25}[name == "in sequence"]; calls > most || sum > 18*calls {
					t.Fatalf("%d calls add up to %d", calls, sum)
				}
			},
		})
		expectPass(t, err)
	}
}

func TestVerboseLogHasStatistics(t *testing.T) {
	fixture := gotest.Build(t, "testdata/events")
	expectRows := func(output string, rows ...string) {
		t.Helper()
		for _, row := range rows {
			if !regexp.MustCompile(fmt.Sprintf(`(?m)^ *%s\r?$`, strings.ReplaceAll(row, " ", " +"))).MatchString(output) {
				t.Errorf("no line like %s in:\n%s", row, output)
			}
		}
	}
	for _, test := range []string{"TestTap", "TestTapInParallel"} {
		expectRows(fixture.Run(test, "-hegel.v").Passes("200 cases").Output,
			`rule runs rejections time`, `Drip [1-9]\d+ 0 \S+s`, `Gush 0 [1-9]\d+ \S+s`,
			`"opened" 400 100\.0%`, `"first\\ndrip" 200 100\.0%`, `highest target score: 3`)
	}
	expectRows(fixture.Run("TestEveryFourth", "-hegel.v").Passes().Lacks("target score").Output, `"fourth" 50 25\.0%`)
	fixture.Run("TestTap", "-test.v").Passes().Lacks("opened")
}
