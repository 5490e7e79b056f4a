package gosrc

import (
	"errors"
	"fmt"
	"go/format"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/registry"
)

// maxCalls is the longest case worth reading as a test.
const maxCalls = 2000

// Test returns a test that replays a failure, so many times if that is above 1.
//
// It is a copy of the test at site and of its helpers, with Replay in place of the entry point, so it
// builds its machine in the same way. If they are in several files, the prototype is written out.
func Test(site Site, subject *instance.Subject, f *instance.Finding, times int) (string, error) {
	if len(f.Steps) > maxCalls {
		return "", fmt.Errorf("the case has more than %d calls", maxCalls)
	}
	w := &writer{file: readFile(site), handle: f.Values.Handle}
	var body string
	if _, subtest, ok := strings.Cut(site.Test, "/"); ok && w.isInLoop() {
		body += fmt.Sprintf("s.Only(%q)\n", subtest)
	}
	if times > 1 {
		body += fmt.Sprintf("s.Repeat(%d)\n", times)
	}
	body += w.setup(subject, &f.Values) + w.steps(subject, f)
	entry := w.hegel + "Replay"
	if subject.Config.Concurrent {
		entry += "Concurrent"
	}
	script := fmt.Sprintf("func(s *%sScript) {\n%s}", w.hegel, body)
	suffix := fmt.Sprintf("Regression%04x", crc32.ChecksumIEEE([]byte(site.Test+body))>>16)
	top, _, _ := strings.Cut(site.Test, "/")
	name := "Test" + strings.TrimPrefix(strings.TrimPrefix(top, "Test"), "Fuzz") + "_" + suffix

	var source string
	if w.chain != nil {
		callee := entry
		for i, l := range w.chain {
			renamed := name
			if i < len(w.chain)-1 {
				renamed = l.fn.Name.Name + suffix
			}
			source = w.copy(l, renamed, callee, script) + "\n\n" + source
			callee, script = renamed, ""
		}
	} else {
		source = fmt.Sprintf("func %s(t *testing.T) {\n%s(t, %s, %s)\n}", name, entry, w.machine(subject.Name, site.Prototype), script)
	}
	formatted, err := format.Source([]byte(source))
	return strings.TrimSpace(string(formatted)), errors.Join(w.err, err)
}

func (w *writer) machine(name string, prototype reflect.Value) string {
	if prototype.IsValid() {
		if text, ok := w.typed(prototype, 0); ok {
			return text
		}
	}
	w.err = fmt.Errorf("%s cannot be written as Go here; call hegel from the file of the test, whose source is then copied", name)
	return "nil"
}

func (w *writer) setup(subject *instance.Subject, v *instance.Values) (text string) {
	for i, value := range v.Fields {
		text += fmt.Sprintf("s.Set(%q, %s)\n", subject.Drawn[i].Name, w.argument(value, subject.Drawn[i].Type))
	}
	var params []call.Slot
	for _, m := range []*registry.Method{subject.Factory.Func, subject.Setup} {
		if m != nil {
			params = append(params, m.Params...)
		}
	}
	args := slices.Clone(v.SetupArgs)
	for _, p := range params[len(args):] { // the case ended before Setup
		args = append(args, reflect.Zero(p.Type).Interface())
	}
	if line := "s.Setup(" + strings.Join(w.arguments(args, params), ", ") + ")" + w.extras(v.Setup); line != "s.Setup()" {
		text += line + "\n"
	}
	return text
}

func (w *writer) steps(subject *instance.Subject, f *instance.Finding) string {
	line := func(i int) string {
		step := f.Steps[i]
		rule := subject.Rules[slices.Index(subject.RuleNames(), step.Rule)]
		args := append([]string{strconv.Quote(step.Rule)}, w.arguments(step.Args, rule.Params)...)
		return "s.Call(" + strings.Join(args, ", ") + ")" + w.extras(f.Values.Calls[i]) + "\n"
	}
	var text strings.Builder
	for i := 0; i < len(f.Steps); {
		if !f.Trace.Calls[i].Concurrent {
			text.WriteString(line(i))
			i++
			continue
		}
		workers := map[int]string{}
		for round := f.Steps[i].Round; i < len(f.Steps) && f.Steps[i].Round == round; i++ {
			workers[f.Steps[i].Worker] += line(i)
		}
		text.WriteString("s.Round(\n")
		for _, worker := range slices.Sorted(maps.Keys(workers)) {
			calls := workers[worker]
			if strings.Count(calls, "\n") > 1 {
				calls = "\n" + calls
			} else {
				calls = strings.TrimSuffix(calls, "\n")
			}
			text.WriteString("func() {" + calls + "},\n")
		}
		text.WriteString(")\n")
	}
	return text.String()
}

func (w *writer) arguments(args []any, params []call.Slot) (texts []string) {
	for i, arg := range args {
		texts = append(texts, w.argument(arg, params[i].Type))
	}
	return texts
}

func (w *writer) extras(e instance.Extras) (text string) {
	chain := func(method string, args []string) {
		if len(args) > 0 {
			text += "." + method + "(" + strings.Join(args, ", ") + ")"
		}
	}
	quoted := func(names []string) (args []string) {
		for _, name := range names {
			args = append(args, strconv.Quote(name))
		}
		return args
	}
	var draws []string
	for _, v := range e.Draws {
		draws = append(draws, w.argument(v, nil))
	}
	chain("Draws", draws)
	chain("Picks", quoted(e.Picks))
	chain("As", quoted(e.Pooled))
	return text
}
