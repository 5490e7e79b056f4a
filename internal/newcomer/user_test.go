//go:build newcomer

package newcomer

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A user has an empty folder, and settings of Go and git that are safe to change.
type user struct {
	t   *testing.T
	dir string
	env []string
}

// newUser takes modules as its module cache, and fills it from the real one before any proxy.
func newUser(t *testing.T, modules string) *user {
	t.Helper()
	u := &user{t: t, dir: t.TempDir()}
	goEnv := func(name string) string { return strings.TrimSpace(u.succeeds(`go env "$1"`, name)) }

	// These are in the file, since a variable would hide what the README writes there.
	settings := t.TempDir()
	write(t, filepath.Join(settings, "go"),
		"GOPROXY="+refusingProxy(t)+","+fileURL(filepath.Join(goEnv("GOMODCACHE"), "cache", "download"))+","+goEnv("GOPROXY")+"\n")
	u.env = []string{
		"GOENV=" + filepath.Join(settings, "go"),
		"GOPROXY=", "GOPRIVATE=", "GONOPROXY=", "GONOSUMDB=",
		"GOSUMDB=" + goEnv("GOSUMDB"),
		"GOMODCACHE=" + modules,
		"GOFLAGS=-modcacherw", // so that the cache can be removed
		"GOWORK=off",
		"GIT_CONFIG_GLOBAL=" + filepath.Join(settings, "git"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=file", // whatever is at hegel's address must play no part
	}
	return u
}

// refusingProxy answers for hegel as a strict proxy does for a module that is not published, and
// leaves other modules to the next proxy.
func refusingProxy(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, path.Dir(modulePath)) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// succeeds runs a shell script with arguments, and returns its output.
func (u *user) succeeds(script string, args ...string) string {
	u.t.Helper()
	return u.exits(0, script, args)
}

func (u *user) fails(script string) string {
	u.t.Helper()
	return u.exits(1, script, nil)
}

func (u *user) exits(code int, script string, args []string) string {
	u.t.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = u.dir
	cmd.Env = append(cmd.Environ(), u.env...)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	u.t.Logf("%.1fs $ %s", time.Since(start).Seconds(), strings.TrimSpace(script))
	if cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("want exit code %d, got error %v; output:\n%s", code, err, output)
	}
	return string(output)
}

func (u *user) write(name, text string) {
	u.t.Helper()
	write(u.t, filepath.Join(u.dir, name), text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
