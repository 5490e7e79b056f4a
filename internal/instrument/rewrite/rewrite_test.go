package rewrite

import (
	"flag"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden file")

var compiled = importer.Default()

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// rewritten rewrites a package, and checks that it keeps its lines and its types.
func rewritten(t *testing.T, sources map[string]string) map[string]string {
	t.Helper()
	changed, err := Package{"sample", sources, compiled, filepath.Base}.Rewrite()
	if err != nil {
		t.Fatal(err)
	}
	all := maps.Clone(sources)
	maps.Copy(all, changed)
	fset := token.NewFileSet()
	var files []*ast.File
	for name, text := range all {
		if old, ok := sources[name]; ok && strings.Count(old, "\n") != strings.Count(text, "\n") {
			t.Errorf("the lines of %s moved", name)
		}
		syntax, err := parser.ParseFile(fset, name, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, syntax)
	}
	if _, err := (&types.Config{Importer: compiled}).Check("sample", fset, files, nil); err != nil {
		t.Error(err)
	}
	return changed
}

func TestGolden(t *testing.T) {
	const golden = "testdata/sample.golden"
	source := read(t, "testdata/sample.go")
	got := rewritten(t, map[string]string{"sample.go": source})["sample.go"]
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got != read(t, golden) {
		t.Errorf("the rewrite differs from %s:\n%s", golden, got)
	}
	crlf := rewritten(t, map[string]string{"sample.go": strings.ReplaceAll(source, "\n", "\r\n")})["sample.go"]
	if strings.ReplaceAll(crlf, "\r", "") != got {
		t.Errorf("with CRLF:\n%s", crlf)
	}
}

func TestRealCodeStaysWellTyped(t *testing.T) {
	for _, path := range strings.Fields("context container/list slices text/template/parse regexp/syntax database/sql compress/flate go/printer") {
		pkg, err := build.Import(path, "", 0)
		if err != nil {
			t.Fatal(err)
		}
		sources := map[string]string{}
		for _, name := range pkg.GoFiles {
			sources[name] = read(t, filepath.Join(pkg.Dir, name))
		}
		if len(rewritten(t, sources)) == 0 {
			t.Errorf("%s has no points", path)
		}
	}
}

func TestPredeclaredNamesMayBeRedefined(t *testing.T) {
	for _, name := range types.Universe.Names() {
		source := "package sample\nimport \"maps\"\ntype " + name + " struct{}\n" +
			"func f(m map[*struct{}]*struct{}, g func() (a, b *struct{})) { m[&struct{}{}], _ = g(); maps.Copy(m, m) }"
		if len(rewritten(t, map[string]string{"sample.go": source})) == 0 {
			t.Errorf("no points beside a type %s", name)
		}
	}
}

func TestUnformattedCode(t *testing.T) {
	rewritten(t, map[string]string{"sample.go": `package sample
import "maps"
var (n int; c chan int; m map[int]int)
func p() *int {return&n}
func f() int {
	for range c {n++}
	for range c {n-=<-c}
	for ;;n++ {*p()*=*p()}
	for range maps.Keys(m){m[*p()]--}
	if*p()>0{n=n+1}else if*p()<0{n,m[n]=n,n}
	switch{case<-c>n:*p()++}
	return<-c+n
}`})
}
