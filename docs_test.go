package hegel_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

func squeezed(code string) string { return strings.Join(strings.Fields(code), " ") }

// Code in the docs is compiled and run, because every paragraph of it is copied from a test.
func TestCodeInDocsComesFromTests(t *testing.T) {
	var tested strings.Builder
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		tested.WriteString(squeezed(string(source)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			for paragraph := range strings.SplitSeq(block[1], "\n\n") {
				if !strings.Contains(tested.String(), squeezed(paragraph)) {
					t.Errorf("%s has code that no test has:\n%s", path, paragraph)
				}
			}
		}
	}
}

func TestLinksInDocsLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for path, text := range texts {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", `\W+`) + `$`)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(texts[target]) {
				t.Errorf("%s has a broken link, %s", path, link[0])
			}
		}
	}
}
