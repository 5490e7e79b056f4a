package instrument

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestCommandLine(t *testing.T) {
	for args, want := range map[string]string{
		"":                                   "{[] [] [] [] [] []}",
		"-run X -v a b -tags t":              "{[] [-run X -v a b -tags t] [-tags t] [a b] [] []}",
		"-C d --race -test.count 1 a":        "{[-C d] [--race -test.count 1 a] [--race] [a] [] []}",
		"a -hegel.seed 5":                    "{[] [a -hegel.seed 5] [] [a] [] []}",
		"-hegel.seed 5":                      "{[] [-hegel.seed 5] [] [] [] []}",
		"-instrument x,y/... -gcflags=-N a":  "{[] [a] [] [a] [-N] [x y/...]}",
		"a -args -instrument=x -toolexec=no": "{[] [a -args -instrument=x -toolexec=no] [] [a] [] []}",
		"-run":                               "flag needs an argument: -run",
	} {
		line, err := parseCommandLine(strings.Fields(args))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(*line)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", args, got, want)
		}
	}
}

func TestMarkedGCFlags(t *testing.T) {
	line := &commandLine{gcflags: []string{"-m"}}
	if err := line.inherit([]string{"-mod=mod", "-gcflags=all=-N"}); err != nil {
		t.Fatal(err)
	}
	got := strings.ReplaceAll(strings.Join(line.markedGCFlags("-M", selection{[]string{"m"}, []string{"x"}}), ","), "-gcflags=", "")
	if want := "m/...=-M,all=-N -M,-m -M,x=-N"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyForHegel(t *testing.T) {
	graph, roots := parseList(strings.ReplaceAll(`
@,@,@/engine,pretty,fmt
@,@/engine,errgroup
pretty,pretty,text
text,text
,errgroup
@,@/examples/queue,@
app,app,errgroup
app,app [app.test],errgroup,@
app,app.test,app [app.test]
`, "@", hegel))
	if want := []string{"app", "errgroup", hegel, "pretty", "text"}; !slices.Equal(roots, want) {
		t.Errorf("got roots %v, want %v", roots, want)
	}
	got := slices.Sorted(maps.Keys(graph.onlyForHegel()))
	if want := []string{hegel, hegel + "/engine", "pretty", "text"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTrim(t *testing.T) {
	c := newCompilation("compile", []string{"-trimpath", "/src/a=>example.com/a;/work=>", "a.go"})
	for path, want := range map[string]string{"/src/a/a.go": "example.com/a/a.go", "/src/ab/b.go": "/src/ab/b.go"} {
		if got := c.trim(path); got != want {
			t.Errorf("trim(%s) = %s, want %s", path, got, want)
		}
	}
}
