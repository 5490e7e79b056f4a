package instrument

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/version"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/instrument/rewrite"
)

// oldestLanguage has the generics that rewritten code needs, and gives older
// code the meaning that it always had.
const oldestLanguage = "go1.21"

func lacksGenerics(flag string) bool {
	lang, ok := strings.CutPrefix(flag, "-lang=")
	return ok && version.Compare(lang, oldestLanguage) < 0
}

// A compilation is one run of the compiler, on one package.
type compilation struct {
	compiler     string
	flags, files []string
}

func newCompilation(compiler string, args []string) *compilation {
	n := len(args)
	for n > 0 && strings.HasSuffix(args[n-1], ".go") {
		n--
	}
	return &compilation{compiler, args[:n], args[n:]}
}

// flag returns the argument that follows the named flag.
func (c *compilation) flag(name string) string {
	if i := slices.Index(c.flags, name); i >= 0 && i+1 < len(c.flags) {
		return c.flags[i+1]
	}
	return ""
}

// sources reads the package's files, and keys them by absolute path.
func (c *compilation) sources() (map[string]string, error) {
	sources := map[string]string{}
	for i, file := range c.files {
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		c.files[i], sources[path] = path, strings.TrimPrefix(string(text), "\ufeff")
	}
	return sources, nil
}

// argsWith writes changed and new files beside the compiler's output, which go
// removes, and returns the arguments that compile them.
func (c *compilation) argsWith(changed map[string]string) ([]string, error) {
	files := slices.Clone(c.files)
	for n, name := range slices.Sorted(maps.Keys(changed)) {
		path := filepath.Join(filepath.Dir(c.flag("-o")), fmt.Sprintf("hegel%d_%s", n, filepath.Base(name)))
		text := changed[name]
		if i := slices.Index(files, name); i >= 0 {
			files[i], text = path, "//line "+name+":1:1\n"+text
		} else {
			files = append(files, path)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	return slices.Concat(c.flags, files), nil
}

// rewrite returns the package's files with scheduling points.
func (c *compilation) rewrite() (map[string]string, error) {
	sources, err := c.sources()
	if err != nil {
		return nil, err
	}
	config, err := os.ReadFile(c.flag("-importcfg"))
	if err != nil {
		return nil, err
	}
	return rewrite.Package{
		Path:     c.flag("-p"),
		Sources:  sources,
		Importer: importer.ForCompiler(token.NewFileSet(), "gc", exportData(string(config))),
		Trim:     c.trim,
	}.Rewrite()
}

// exportData finds compiled packages as the compiler's import configuration says.
func exportData(config string) importer.Lookup {
	entries := map[string]string{}
	for line := range strings.Lines(config) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		entries[key] = value
	}
	return func(path string) (io.ReadCloser, error) {
		if actual, ok := entries["importmap "+path]; ok {
			path = actual
		}
		return os.Open(entries["packagefile "+path])
	}
}

// trim names a file as the compiler will, which -trimpath and -overlay change.
func (c *compilation) trim(path string) string {
	for rule := range strings.SplitSeq(c.flag("-trimpath"), ";") {
		from, to, _ := strings.Cut(rule, "=>")
		if rest, ok := strings.CutPrefix(path, from); ok && from != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
			return filepath.ToSlash(to + rest)
		}
	}
	return filepath.ToSlash(path)
}
