package acceptance_test

import (
	"html"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

// timelineOf returns the page that the report of a test names.
func timelineOf(t *testing.T, test string) string {
	t.Helper()
	t.Parallel()
	p := gotest.Build(t, "testdata/timelines")
	page, err := os.ReadFile(p.Run(test, "-test.artifacts", "-test.outputdir="+p.Dir).Fails().Find(`timeline: +(.*\.html)`))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// A bar is where a call stands on the page's grid.
type bar struct {
	class         string
	row, from, to int
}

func barOf(t *testing.T, page, call string) bar {
	t.Helper()
	pattern := `class="([^"]*)" style="grid-row: (\d+); grid-column: (\d+) / (\d+)"[^>]*><div><b>\d+</b>` + regexp.QuoteMeta(call)
	match := regexp.MustCompile(pattern).FindStringSubmatch(page)
	if match == nil {
		t.Fatalf("no bar for %s in:\n%s", call, page)
	}
	number := func(i int) int { n, _ := strconv.Atoi(match[i]); return n }
	return bar{match[1], number(2), number(3), number(4)}
}

func TestTimelineShowsWhichCallsOverlapped(t *testing.T) {
	page := timelineOf(t, "TestLostUpdate")
	expectText(t, page, "not linearizable", "One after another", "Deposit(1)", "worker 0", "worker 1", "36")
	long, short, read := barOf(t, page, "Deposit(30)"), barOf(t, page, "Deposit(5)"), barOf(t, page, "Balance() = 31")
	if long.row == short.row || long.to <= short.from || short.to <= long.from {
		t.Errorf("the deposits do not overlap: %v and %v", long, short)
	}
	if read.class != "call faulty" || read.row != long.row || read.from < long.to {
		t.Errorf("the wrong balance is at %v, and the deposit before it at %v", read, long)
	}
}

func TestTimelineRunsStuckCallsToItsEdge(t *testing.T) {
	page := timelineOf(t, "TestDeadlock")
	audit, pay, refund := barOf(t, page, "Audit()"), barOf(t, page, "Pay()"), barOf(t, page, "Refund()")
	if audit.class != "call" || !strings.Contains(pay.class, "stuck") || !strings.Contains(refund.class, "stuck") || pay.to != refund.to {
		t.Errorf("got %v, %v and %v", audit, pay, refund)
	}
}

func TestTimelineHasALaneForEachWorker(t *testing.T) {
	if page := timelineOf(t, "TestWide"); strings.Count(page, `class="lane"`) != 6 {
		t.Errorf("want 6 lanes in:\n%s", page)
	}
}

func TestTimelineKeepsValuesAsText(t *testing.T) {
	page := timelineOf(t, "TestHostile")
	expectNoText(t, page, "<script", "<img", "://")
	expectText(t, html.UnescapeString(page), `Label("</div></style><script>alert(1)</script><img src=x onerror='y'>{{.}}&amp;")`)
}

func TestWhenATimelineIsKept(t *testing.T) {
	t.Parallel()
	p := gotest.Build(t, "testdata/timelines")
	p.Run("TestLostUpdate").Fails("which go test keeps only with -artifacts")
	p.Run("TestAlone").Fails("by itself").Lacks("timeline:")
}
