//go:build newcomer

package newcomer

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

const (
	modulePath   = "github.com/hegel/hegel"
	checkout     = "../.."
	scheduledRun = "go tool hegel test"
)

// counterHeader is what the README leaves out of its second example.
const counterHeader = `package counter_test

import (
	"testing"

	"example.com/newcomer/counter"
	"` + modulePath + `"
)

`

func TestMain(m *testing.M) { gotest.Main(m) }

func TestReadme(t *testing.T) {
	repository := snapshot(t)
	modules := t.TempDir() // shared, so that hegel's dependencies are compiled once
	clone := filepath.Join(t.TempDir(), "hegel")
	newUser(t, modules).succeeds(`git clone "$1" "$2"`, fileURL(repository), clone)

	for _, way := range []struct{ variable, value, addTool, version string }{
		{"CLONE", clone, "go mod edit -tool", `v0\.0\.0 => `},
		{"URL", fileURL(repository), "go get -tool", `v0\.0\.0-\d{14}-`},
		{"PROXY", proxy(t, repository), "go get -tool", regexp.QuoteMeta(zipVersion)},
	} {
		t.Run(way.variable, func(t *testing.T) {
			u := newUser(t, modules)
			u.env = append(u.env, way.variable+"="+way.value)
			u.succeeds("go mod init example.com/newcomer")
			u.succeeds(block(t, "sh", "$"+way.variable))
			findAndFixTheSetsBug(u)
			addTool, _, _ := strings.Cut(block(t, "sh", way.addTool), scheduledRun)
			u.succeeds(addTool)
			findTheCountersRace(u)
			find(t, u.succeeds("go mod tidy && go list -m "+modulePath), modulePath+" "+way.version)
		})
	}
}

func findAndFixTheSetsBug(u *user) {
	source, report := block(u.t, "go", "func TestSet("), block(u.t, "text", "FAIL: TestSet ")
	u.write("set_test.go", source)
	output := u.fails("HEGEL_SEED=1 go test")
	onAnyLines := regexp.MustCompile(`:\d+`).ReplaceAllString(regexp.QuoteMeta(gotest.Normalize(report)), `:\d+`)
	find(u.t, gotest.Normalize(output), onAnyLines)

	u.succeeds(`rm "$1"`, find(u.t, output, `saved: +(.*)`)) // so that only a token can bring the case back
	for _, printed := range []string{output, report} {
		find(u.t, u.fails(replayCommand(u.t, printed)), `1  Add\(0\)\s+2  Remove\(-1\)`)
	}

	u.write("set_test.go", strings.Replace(source, "i, _ := slices.BinarySearch(*s, v); i < len(*s)", "i, found := slices.BinarySearch(*s, v); found", 1))
	find(u.t, u.succeeds(replayCommand(u.t, output)), "no longer fails")
	u.succeeds("go test")
}

func findTheCountersRace(u *user) {
	u.write("counter/counter.go", read(u.t, filepath.Join(checkout, "examples/counter/counter.go")))
	u.write("counter/counter_test.go", counterHeader+block(u.t, "go", "func TestCounterRaces("))

	test := find(u.t, block(u.t, "sh", scheduledRun), scheduledRun+".*")
	output := u.fails("export HEGEL_SEED=1 HEGEL_CASES=2000\n" + test)
	if failed := regexp.MustCompile(`--- FAIL: \w+`).FindAllString(output, -1); fmt.Sprint(failed) != "[--- FAIL: TestCounterRaces]" {
		u.t.Fatalf("want only TestCounterRaces to fail:\n%s", output)
	}
	preemption := find(u.t, output, `preempted at counter\.go:\d+`)
	u.succeeds("rm -r counter/testdata")
	find(u.t, u.fails("cd counter\n"+replayCommand(u.t, output)), regexp.QuoteMeta(preemption))

	u.succeeds("go tool hegel vet ./...")
	u.write("typo_test.go", "package set\n\nfunc (m *SetTest) RuleClear() {}\n")
	find(u.t, u.fails("go tool hegel vet ./..."), `typo_test\.go:3:.*Rule_Clear`)
}

func replayCommand(t *testing.T, report string) string {
	t.Helper()
	return find(t, report, `replay: +(go .*)`)
}

// block returns the README's first code block in the language that has the text.
func block(t *testing.T, language, text string) string {
	t.Helper()
	readme := strings.ReplaceAll(read(t, filepath.Join(checkout, "README.md")), "\r\n", "\n")
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		if strings.Contains(match[1], text) {
			return match[1]
		}
	}
	t.Fatalf("the README has no %s block with %q", language, text)
	return ""
}

// find returns what the last group of pattern first matches in text, or ends the test.
func find(t *testing.T, text, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return match[len(match)-1]
}
