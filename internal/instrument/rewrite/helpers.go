package rewrite

import (
	_ "embed"
	"go/types"
	"slices"
	"strings"
	"text/template"
)

//go:embed helpers.go.tmpl
var helpersText string

// helpers describes the file that is added to each rewritten package. It links to
// the runtime by name, which spares the package an import that go did not plan for.
type helpers struct {
	Package *types.Package
	Tuples  map[int]bool // the sizes in use
	Maps    bool         // whether a function of package maps is watched
}

// Predeclared returns the first of the names that the package does not redefine.
func (h *helpers) Predeclared(names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return h.Package.Scope().Lookup(name) == nil }); i >= 0 {
		return names[i]
	}
	return ""
}

func (h *helpers) source() (string, error) {
	var out strings.Builder
	err := template.Must(template.New("").Parse(helpersText)).Execute(&out, h)
	return out.String(), err
}
