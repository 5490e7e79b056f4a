package instrument

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/instrument/stdlib"
)

const hegel = "github.com/hegel/hegel"

// An importGraph holds the imports of each package outside the standard library.
type importGraph map[string][]string

// A selection is the packages that get scheduling points.
type selection struct {
	roots   []string // the paths of their modules
	skipped []string // the exceptions
}

// listFormat prints a package's module, its path and its imports.
const listFormat = `{{if not .Standard}}{{with .Module}}{{.Path}}{{end}},{{.ImportPath}}{{range .Imports}},{{.}}{{end}}{{end}}`

func (l *commandLine) selection() (selection, error) {
	out, err := l.output("list", slices.Concat([]string{"-e", "-deps", "-test", "-f", listFormat}, l.load, l.packages)...)
	if err != nil {
		return selection{}, err
	}
	graph, roots := parseList(string(out))
	skipped := graph.onlyForHegel()
	if len(l.only) > 0 {
		out, err := l.output("list", slices.Concat([]string{"-e", "-find"}, l.load, l.only)...)
		if err != nil {
			return selection{}, err
		}
		chosen := strings.Fields(string(out))
		if !slices.ContainsFunc(chosen, func(pkg string) bool { _, ok := graph[pkg]; return ok }) {
			return selection{}, fmt.Errorf("-instrument=%s matches none of the tests' packages outside the standard library", strings.Join(l.only, ","))
		}
		for pkg := range graph {
			if !slices.Contains(chosen, pkg) {
				skipped[pkg] = true
			}
		}
	}
	return selection{roots, slices.Sorted(maps.Keys(skipped))}, nil
}

// parseList reads what go list printed in listFormat.
func parseList(list string) (graph importGraph, roots []string) {
	graph = importGraph{}
	for line := range strings.Lines(strings.TrimSpace(list)) {
		fields := strings.Split(strings.TrimSpace(line), ",")
		for i, path := range fields {
			fields[i], _, _ = strings.Cut(path, " [") // a variant built for a test
		}
		module, pkg, imports := fields[0], fields[1], fields[2:]
		graph[pkg] = append(graph[pkg], imports...)
		if module != "" && strings.HasPrefix(pkg, module) {
			pkg = module
		}
		roots = append(roots, pkg)
	}
	slices.Sort(roots)
	return graph, slices.Compact(roots)
}

// onlyForHegel returns hegel's library, and the packages that nothing else needs.
func (g importGraph) onlyForHegel() map[string]bool {
	library := map[string]bool{}
	for _, root := range []string{hegel, hegel + "/gen", stdlib.Scheduler} {
		g.visit(root, library, func(string) bool { return true })
	}
	needed := map[string]bool{}
	for pkg := range g {
		if !library[pkg] {
			g.visit(pkg, needed, func(pkg string) bool { return !library[pkg] || !strings.HasPrefix(pkg+"/", hegel+"/") })
		}
	}
	maps.DeleteFunc(library, func(pkg string, _ bool) bool { return needed[pkg] })
	return library
}

// visit adds to seen the packages that pkg reaches through allowed ones.
func (g importGraph) visit(pkg string, seen map[string]bool, allowed func(string) bool) {
	imports, ok := g[pkg]
	if !ok || seen[pkg] || !allowed(pkg) {
		return
	}
	seen[pkg] = true
	for _, next := range imports {
		g.visit(next, seen, allowed)
	}
}
