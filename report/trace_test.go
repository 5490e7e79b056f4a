package report

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got+"\n" != string(want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func list(s ...string) []string { return s }

func timed(worker int, start, end int64, rule string, results ...string) Call {
	return Call{Round: 1, Concurrent: true, Worker: worker, Start: start, End: end, Rule: rule, Results: results}
}

func TestText(t *testing.T) {
	var crowd []Call
	for w := range 12 {
		crowd = append(crowd, timed(w, int64(w/4*10), int64(w/4*10+5+w%4*3), "Incr"))
	}
	traces := map[string]Trace{
		"sequential": {
			Location: "queue_test.go:31", Headline: "Pop disagrees with the model",
			Context: "case 3, shrunk from 41 steps to 3", Machine: "QueueTest{Cap: 2}",
			Calls: []Call{
				{Rule: "Push", Args: list("0"), Results: list("true")},
				{Rule: "Push", Args: list("1"), Results: list("true")},
				{Rule: "Pop", Results: list("1", "true"), Notes: list("model:  0, true")},
			},
			Sections: []Section{{"Model", list("SliceQueue{cap: 2, items: {1}}")}},
			Footer: []Field{
				{"saved", "testdata/hegel/TestQueue/5f1c9a.txt"},
				{"replay", "go test -run '^TestQueue$' -hegel.replay=…"},
			},
		},
		"panic": {
			Headline: "\n\tWrite panicked: closed\r\n\tsecond line \x1b[2J\n", SetupNotes: list("log: mounted"),
			Calls: []Call{
				{Rule: "Open", Args: list(`"a"`), Results: list("&File{}"), Binds: list("v1")},
				{Rule: "Dup", Args: list("v1"), Results: list("&File{}", "nil"), Binds: list("v2", "")},
				{Rule: "Close", Args: list("v1"), Status: "rejected", Notes: list("log: one\ntwo\n")},
				{Rule: "Write", Args: list("v2", "a\n9  Forged()"), Status: "panicked"},
			},
			Sections: []Section{{"Stack", list("fs.Write", "    /src/fs.go:9")}, {Title: "Title alone"}},
			Footer:   []Field{{"replay", "token"}, {"evidence", "failed 37 of 200 replays"}},
		},
		"concurrent": {
			Headline: "no order of the calls explains their results",
			Calls: []Call{
				{Rule: "Reset"},
				timed(0, 10, 90, "Incr"), timed(1, 20, 30, "Get", "0"), timed(1, 40, 50, "Incr"),
				timed(2, 45, 60, "Get", "1"), timed(2, 95, 99, "Get", "1"),
				{Round: 2, Rule: "Get", Results: list("1"), Notes: list("model:  2")},
			},
			Sections: []Section{{"Longest legal order", list("1  Reset()", "3  Get() = 0")}},
		},
		"wide": {
			Headline: "Lock is stuck",
			Calls: []Call{
				{Concurrent: true, Rule: "Put", Args: list(`"` + strings.Repeat("世界", 14) + `"`), Start: 1, End: 2, Notes: list("log: 👩‍👩‍👧 é")},
				{Concurrent: true, Worker: 1, Rule: "Lock", Status: "stuck"},
				{Concurrent: true, Worker: 2, Rule: "Sum", Args: slices.Repeat(list("1000"), 14), Start: 3, End: 4},
			},
		},
		"crowd": {Headline: "many workers", Calls: crowd},
		"ties":  {Headline: "a coarse clock", Calls: []Call{timed(0, 0, 0, "A"), timed(0, 0, 0, "B"), timed(1, 0, 0, "C"), timed(1, 0, 0, "D")}},
	}
	for name, trace := range traces {
		t.Run(name, func(t *testing.T) { golden(t, name, trace.Text()) })
	}
}

func TestCallsShareARowJustWhenTheyOverlap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var calls []numbered
		for w := range 1 + rng.IntN(5) {
			now := int64(0)
			for range 1 + rng.IntN(5) {
				start := now + 1 + rng.Int64N(9)
				now = start + 1 + rng.Int64N(20)
				calls = append(calls, numbered{Call: timed(w, start, now, "R")})
			}
		}
		first, last := map[int]int{}, map[int]int{}
		for n, r := range rows(calls) {
			for _, i := range r {
				if _, ok := first[i]; !ok {
					first[i] = n
				}
				last[i] = n
			}
		}
		for i, a := range calls {
			for j, b := range calls {
				if len(first) != len(calls) || (a.End < b.Start) != (last[i] < first[j]) {
					t.Fatalf("calls %d and %d of %v are placed wrongly: %v", i, j, calls, rows(calls))
				}
			}
		}
	}
}

func TestTextIsBounded(t *testing.T) {
	log, token := strings.Repeat("é log\n", 1<<17), strings.Repeat("t", 50_000)
	for _, concurrent := range []bool{false, true} {
		calls := make([]Call, 100_000)
		for i := range calls {
			calls[i] = Call{Round: i / 6, Worker: i % 3, Concurrent: concurrent, Rule: "Step", Notes: list(log[:700])}
		}
		calls[0].Args = list(strings.Repeat("é", 1<<19))
		calls[len(calls)-1] = Call{Rule: "Last", Notes: list(log + "final words")}
		text := Trace{Headline: strings.Repeat("é", 1<<19), Calls: calls, Sections: []Section{{"Log", list(log)}}, Footer: []Field{{"replay", token}}}.Text()
		if len(text) > 300<<10 || !utf8.ValidString(text) {
			t.Errorf("%d bytes, valid UTF-8: %v", len(text), utf8.ValidString(text))
		}
		for _, want := range list("     1  Step(é", "100000  Last()", "final words", "more lines", "more bytes", "replay: "+token) {
			if !strings.Contains(text, want) {
				t.Errorf("no %.30q", want)
			}
		}
	}
}

func TestTextSaysHowManyCallsItCut(t *testing.T) {
	text := Trace{Calls: slices.Repeat([]Call{{Rule: "R"}}, 100_000)}.Text()
	want := fmt.Sprintf("%10d  R()\n    … 99500 more calls\n%10d  R()", 100, 99_601)
	if !strings.Contains(text, want) {
		t.Errorf("no %q", want)
	}
}
