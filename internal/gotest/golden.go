package gotest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite golden files")

// incidentals are the parts of an output that depend on the seed, the clock or the system.
var incidentals = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?m)[ \t\r]+$`), ""},
	{regexp.MustCompile(`(?m) \(\d+\.\d+s\)$`), ""},
	{regexp.MustCompile(`\(case \d+(, shrunk from \d+ \w+ to \d+)?`), "(case N"},
	{regexp.MustCompile(`failed \d+ of \d+ replays`), "failed N of N replays"},
	{regexp.MustCompile(`'?-hegel\.replay=[\w-]+'?`), "-hegel.replay=TOKEN"},
	{regexp.MustCompile(`/[0-9a-f]{6,}\.txt`), "/HASH.txt"},
	{regexp.MustCompile(`0x[0-9a-f]{6,}`), "0xADDRESS"},
	{regexp.MustCompile(`\S*/(\w+\.go:\d+)`), "$1"},
}

// Normalize leaves out of an output what differs from run to run.
func Normalize(output string) string {
	for _, incidental := range incidentals {
		output = incidental.pattern.ReplaceAllString(output, incidental.with)
	}
	return output
}

// Golden checks got against the file at path, with times, case numbers, tokens, addresses and the
// folders of source files left out. Under -update it writes the file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	got = Normalize(got)
	if *update {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; run with -update to write it", err)
	}
	if got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("got:\n%s\nwant, from %s (-update rewrites it):\n%s", got, path, want)
	}
}
