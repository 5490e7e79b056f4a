//go:build newcomer

package newcomer

import (
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const zipVersion = "v0.1.0"

// snapshot commits the checkout's tracked files, as they are now, to the main branch of a new
// repository. So the checkout may be shallow, on any branch or on none.
func snapshot(t *testing.T) string {
	t.Helper()
	tracked, err := exec.Command("git", "-C", checkout, "ls-files", "-z").Output()
	check(t, err)
	author := newUser(t, t.TempDir())
	for name := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		author.write(name, read(t, filepath.Join(checkout, name)))
	}
	author.succeeds("git init -b main; git add -f .; git -c user.name=test -c user.email=test@example.com commit -m Snapshot")
	return author.dir
}

// proxy returns the URL of a module proxy that has a zip of the repository.
func proxy(t *testing.T, repository string) string {
	t.Helper()
	var archive strings.Builder
	check(t, zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: zipVersion}, repository))
	root := t.TempDir()
	for name, text := range map[string]string{
		"list":               zipVersion + "\n",
		zipVersion + ".info": `{"Version": "` + zipVersion + `"}`,
		zipVersion + ".mod":  read(t, filepath.Join(repository, "go.mod")),
		zipVersion + ".zip":  archive.String(),
	} {
		write(t, filepath.Join(root, modulePath, "@v", name), text)
	}
	return fileURL(root)
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
