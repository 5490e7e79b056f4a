package report

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestUserStack(t *testing.T) {
	var want string
	defer func() {
		_ = recover()
		pcs := make([]uintptr, 32)
		lines, top := UserStack(pcs[:runtime.Callers(2, pcs)])
		if top != want {
			t.Errorf("top is %s, want %s", top, want)
		}
		if len(lines) != 6 || lines[0] != "strings.Repeat" || lines[4] != "report.TestUserStack" {
			t.Errorf("stack is\n%s", strings.Join(lines, "\n"))
		}
	}()
	reflect.ValueOf(func(n int) string {
		_, file, line, _ := runtime.Caller(0)
		want = fmt.Sprintf("%s:%d", file, line+2)
		return strings.Repeat("x", n)
	}).Call([]reflect.Value{reflect.ValueOf(-1)})
}

func TestUserStackOfNothing(t *testing.T) {
	if lines, top := UserStack(nil); lines != nil || top != "" {
		t.Errorf("got %q, %q", lines, top)
	}
}

func TestIsUser(t *testing.T) {
	for function, want := range map[string]bool{
		"runtime.gopanic":                    false,
		"internal/runtime/maps.fatal":        false,
		"reflect.Value.Call":                 false,
		"testing.tRunner":                    false,
		module + ".Run":                      false,
		module + ".(*Pool[a/b.T]).Draw":      false,
		module + "/engine.(*Case).Run.func1": false,
		module + "/benchmarks.F":             false,
		module + "_test.F":                   true,
		module + "/gen_test.F":               true,
		module + "/examples/queue.F":         true,
		module + "/bench.F":                  true,
		module + "ian.F":                     true,
		"container/list.(*List).Remove":      true,
		"example.com/runtime.F":              true,
	} {
		if got := IsUser(runtime.Frame{Function: function, File: "/src/a.go"}); got != want {
			t.Errorf("%s: got %v", function, got)
		}
	}
}
