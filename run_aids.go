package hegel

import (
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/gosrc"
	"github.com/hegel/hegel/internal/search"
	"github.com/hegel/hegel/internal/store"
	"github.com/hegel/hegel/report"
)

// maxToken is what fits in a command line on every system.
const maxToken = 30_000

// offerReplay adds to a report the command that replays it.
func (r *testRun) offerReplay(v *search.Verdict, c store.Case) {
	names := strings.Split(r.name, "/")
	for i, name := range names {
		names[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	selector := " -run "
	if _, ok := r.t.(*testing.B); ok {
		selector = " -run '^$' -bench "
	}
	command := commandFor(v) + selector + quote(strings.Join(names, "/"))
	if v.Cause == engine.Race {
		command += " -race"
	}
	if token := "-hegel.replay=" + store.Token(c); len(token) > maxToken {
		command += fmt.Sprintf(" -hegel.seed=%d", r.seed)
	} else if runtime.GOOS == "windows" {
		command += " " + quote(token) // PowerShell splits a bare flag at its dot
	} else {
		command += " " + token
	}
	footer(v, "replay", command)
}

// quote makes text one word of a POSIX shell or of PowerShell.
func quote(text string) string {
	escaped := `'\''`
	if runtime.GOOS == "windows" {
		escaped = "''"
	}
	return "'" + strings.ReplaceAll(text, "'", escaped) + "'"
}

func relative(path string) string {
	if rel, err := filepath.Rel(packageDir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// offerTimeline writes the page of a failure in which calls overlapped.
func (r *testRun) offerTimeline(v *search.Verdict) {
	if !slices.ContainsFunc(v.Trace.Calls, func(c report.Call) bool { return c.Concurrent }) {
		return
	}
	file, err := os.CreateTemp(r.t.ArtifactDir(), "timeline-*.html")
	if err == nil {
		err = errors.Join(v.Trace.WriteHTML(file), file.Chmod(0o644), file.Close())
	}
	switch {
	case err != nil:
		footer(v, "timeline", "not written: "+err.Error())
	case isFlagSet("test.artifacts"):
		footer(v, "timeline", file.Name())
	default:
		footer(v, "timeline", filepath.Base(file.Name())+", which go test keeps only with -artifacts")
	}
}

func isFlagSet(name string) bool {
	f := flag.Lookup(name)
	return f != nil && f.Value.String() == "true"
}

// code returns a failure as a Go test, for -hegel.code.
func (r *testRun) code(v *search.Verdict) string {
	times := 1
	if e := v.Evidence; v.Standing == search.Flaky && !r.concurrent {
		times = 30 * e.Replays / e.Failed // all but certain to fail
	}
	r.site.Test = r.name
	source, err := gosrc.Test(r.site, r.subject, v.Finding, times)
	if err != nil {
		return "hegel: this failure cannot be written as a test, so keep its saved file: " + err.Error()
	}
	return "hegel: as a regression test for " + filepath.Base(r.site.File) + ":\n\n" + source
}

// callSite returns where the user called the entry point.
func callSite() gosrc.Site {
	pcs := make([]uintptr, 32)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	frame, more := frames.Next()
	for more && !report.IsUser(frame) {
		frame, more = frames.Next()
	}
	pkg, _ := url.PathUnescape(report.PackageOf(frame)) // symbols escape the dots of a path's last element
	site := gosrc.Site{Package: pkg, File: frame.File, Line: frame.Line}
	for more {
		if frame, more = frames.Next(); frame.File == site.File {
			site.Callers = append(site.Callers, frame.Line)
		}
	}
	if !filepath.IsAbs(site.File) { // under -trimpath
		site.File = filepath.Join(packageDir, filepath.Base(site.File))
	}
	return site
}
