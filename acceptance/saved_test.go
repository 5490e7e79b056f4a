package acceptance_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

// tooShort keeps a search from finding the stack's fault, so that only a replay can.
const tooShort = "-hegel.steps=1"

var stackTrace = []string{"1  Push(0)", "2  Push(10)", "3  Pop()", "lost an item"}

func expectSaved(t *testing.T, p *gotest.Package, n int) []string {
	t.Helper()
	saved := p.Saved()
	if len(saved) != n {
		t.Fatalf("saved %q, want %d files", saved, n)
	}
	return saved
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// savedStack returns a package in which the stack has failed once, with the file and token of that.
func savedStack(t *testing.T) (p *gotest.Package, path, token string) {
	t.Helper()
	t.Parallel()
	p = suite(t)
	r := p.Run("TestStack").Fails(stackTrace...)
	path = expectSaved(t, p, 1)[0]
	if printed := r.Find(`saved: +(testdata/hegel/TestStack/\w+\.txt)`); filepath.Join(p.Dir, printed) != path {
		t.Errorf("it printed %s and wrote %s", printed, path)
	}
	return p, path, r.Find(`-hegel\.replay=([\w-]+)`)
}

func TestSavedFailureIsReplayedFirst(t *testing.T) {
	p, path, _ := savedStack(t)
	text := readText(t, path)
	expectText(t, text, "hegel case 1\n", "machine Stack", "Push 10", "Pop")
	p.Run("TestStack").Fails(stackTrace...).Fails("a saved failure", filepath.Base(path), "replay:")
	for _, edition := range []string{"", "extended"} {
		p.Env = []string{"EDITION=" + edition}
		p.Run("TestStack", tooShort).Fails(stackTrace...)
	}
	if expectSaved(t, p, 1); readText(t, path) != text {
		t.Error("a replay changed the file")
	}
}

func TestSavedFailureBelongsToItsTestAndMachine(t *testing.T) {
	p, _, _ := savedStack(t)
	p.Run("TestChdir", tooShort).Passes()
	p.Env = []string{"EDITION=other"}
	p.Run("TestStack", tooShort).Passes().Lacks("saved")
}

func TestMendedFailureIsKeptQuietly(t *testing.T) {
	p, _, _ := savedStack(t)
	p.Env = []string{"EDITION=mended"}
	p.Run("TestStack").Passes().Lacks("hegel")
	expectSaved(t, p, 1)
}

func TestSavedFailureThatNoLongerFitsIsNamedAndKept(t *testing.T) {
	p, path, _ := savedStack(t)
	for _, edition := range []string{"renamed", "retyped", "guarded"} {
		p.Env = []string{"EDITION=" + edition}
		p.Run("TestStack", "-hegel.v").Passes(filepath.Base(path), "no longer fits", "500 cases")
		p.Run("TestStack").Passes("no longer fits")
	}
	expectSaved(t, p, 1)
}

func TestSavedFailureSurvivesEditorsAndCheckouts(t *testing.T) {
	p, path, _ := savedStack(t)
	text := readText(t, path)
	for _, variant := range []string{
		strings.ReplaceAll(text, "\n", "\r\n"),
		strings.ReplaceAll(text, "\n", " \t\n\n"),
		"\ufeff" + strings.TrimSpace(text),
	} {
		writeText(t, path, variant)
		p.Run("TestStack", tooShort).Fails(stackTrace...)
	}
}

func TestDamagedFileNeverChangesTheVerdict(t *testing.T) {
	p, path, _ := savedStack(t)
	text := readText(t, path)
	for mend, damaged := range map[string]string{
		"cut short":       strings.TrimSuffix(text, "end\n"),
		"delete it":       "",
		"version control": "<<<<<<< HEAD\n" + text,
		"expected UTF-8":  "\x00\xff\xfe",
		"upgrade hegel":   strings.Replace(text, "hegel case 1", "hegel case 2", 1),
	} {
		writeText(t, path, damaged)
		p.Run("TestStack", tooShort).Passes(filepath.Base(path), mend)
		p.Run("TestStack").Fails(stackTrace...).Fails(filepath.Base(path), mend)
		if readText(t, path) != damaged {
			t.Error("the damaged file was overwritten")
		}
		for _, other := range p.Saved() {
			os.Remove(other)
		}
	}
}

func TestUnwritableFolderNeverChangesTheVerdict(t *testing.T) {
	t.Parallel()
	p := suite(t)
	writeText(t, filepath.Join(p.Dir, "testdata"), "a file, which stops root too")
	p.Run("TestStack", tooShort).Passes()
	p.Run("TestStack").Fails(stackTrace...).Fails("cannot save", "testdata", "replay:")
}

func TestFailureIsSavedInThePackageAfterChdir(t *testing.T) {
	t.Parallel()
	p := suite(t)
	p.Run("TestChdir").Fails("saved:  testdata/hegel/TestChdir/")
	p.Run("TestChdir", tooShort).Fails(stackTrace...)
}

func TestParallelTestsAndProcessesWithAwkwardNames(t *testing.T) {
	t.Parallel()
	const subtests = 9
	p := suite(t)
	var processes sync.WaitGroup
	for range 4 {
		processes.Go(func() { p.Run("TestNames").Fails().Lacks("not saved", "skipping") })
	}
	processes.Wait()

	portable := regexp.MustCompile(`^testdata/hegel/[\w-]{1,80}/\w+\.txt$`)
	folders := map[string]bool{}
	for _, path := range expectSaved(t, p, subtests) {
		path, _ = filepath.Rel(p.Dir, path)
		if folders[strings.ToLower(filepath.Dir(path))] = true; !portable.MatchString(filepath.ToSlash(path)) {
			t.Errorf("%s is not a name for every system", path)
		}
	}
	if replayed := strings.Count(p.Run("TestNames", tooShort).Output, "a saved failure"); replayed != subtests || len(folders) != subtests {
		t.Errorf("%d subtests replayed from %d folders, want %d", replayed, len(folders), subtests)
	}
}

func TestPrintedCommandReplaysInAShell(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil || os.PathSeparator != '/' {
		t.Skip("there is no POSIX shell")
	}
	command := suite(t).Run("TestNames").Find(`replay: (go test .*HOME.*)`)

	user := suite(t, "GOFLAGS=-vet=off -ldflags=-w", "GOWORK=")
	checkout, _ := filepath.Abs("..")
	writeText(t, filepath.Join(user.Dir, "go.mod"), "module user\n\ngo 1.26.0\n")
	writeText(t, filepath.Join(user.Dir, "go.work"), fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", checkout))
	writeText(t, filepath.Join(user.Dir, "suite_test.go"), readText(t, "testdata/suite/suite_test.go"))
	r := user.Exec("sh", "-c", command).Fails(stackTrace...).Fails("replayed from a token", command)
	if n := strings.Count(r.Output, "--- FAIL: TestNames/"); n != 1 {
		t.Errorf("it ran %d subtests:\n%s", n, r.Output)
	}
}

func TestTokenCarriesAllThatAReplayNeeds(t *testing.T) {
	_, _, token := savedStack(t)
	p := suite(t)
	p.Run("TestStack", "-hegel.replay="+token, tooShort, "-hegel.seed=99").Fails(stackTrace...).Fails("replayed from a token")
	expectSaved(t, p, 0)
	suite(t, "EDITION=extended", "HEGEL_REPLAY="+token).Run("TestStack", tooShort).Fails(stackTrace...)
	p.Run("TestOptions", "-hegel.replay="+token).Passes("token is for", "ran 40 cases")
}

func TestTokenThatIsStaleOrNoLongerFailsSaysSo(t *testing.T) {
	_, _, token := savedStack(t)
	replay := "-hegel.replay=" + token
	suite(t, "EDITION=mended").Run("TestStack", replay).Passes("no longer fails")
	suite(t, "EDITION=renamed").Run("TestStack", replay).Fails("stale", "Push")
	suite(t, "EDITION=retyped").Run("TestStack", replay).Fails("stale")
	suite(t, "EDITION=guarded").Run("TestStack", replay).Fails("stale")
	suite(t).Run("TestStack", replay[:len(replay)-5]).Fails("cut short", "copy all of it")
}

func TestReplayCanLeaveAPanicForADebugger(t *testing.T) {
	p, _, token := savedStack(t)
	crash := []string{"panic: lost an item", "(*stack).Rule_Pop"}
	suite(t).Run("TestStack", "-hegel.panic", "-hegel.replay="+token).Exits(2, crash...).Lacks("recovered")
	p.Run("TestStack", "-hegel.panic").Exits(2, crash...)
	suite(t).Run("TestStack", "-hegel.panic").Fails(stackTrace...) // a search still shrinks
}
