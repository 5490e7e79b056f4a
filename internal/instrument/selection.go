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

// skippedPackages lists the packages of the tests that get no scheduling points.
func (l *commandLine) skippedPackages() ([]string, error) {
	const format = `{{if not .Standard}}{{.ImportPath}}{{range .Imports}},{{.}}{{end}}{{end}}`
	out, err := l.output("list", slices.Concat([]string{"-e", "-deps", "-test", "-f", format}, l.load, l.packages)...)
	if err != nil {
		return nil, err
	}
	graph := parseImportGraph(string(out))
	skipped := graph.onlyForHegel()
	if len(l.only) > 0 {
		out, err := l.output("list", slices.Concat([]string{"-e", "-find"}, l.load, l.only)...)
		if err != nil {
			return nil, err
		}
		chosen := strings.Fields(string(out))
		if !slices.ContainsFunc(chosen, func(pkg string) bool { _, ok := graph[pkg]; return ok }) {
			return nil, fmt.Errorf("-instrument=%s matches none of the tests' packages outside the standard library", strings.Join(l.only, ","))
		}
		for pkg := range graph {
			if !slices.Contains(chosen, pkg) {
				skipped[pkg] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(skipped)), nil
}

// parseImportGraph reads lines of a package and its imports, separated by commas.
func parseImportGraph(list string) importGraph {
	graph := importGraph{}
	for line := range strings.Lines(strings.TrimSpace(list)) {
		paths := strings.Split(strings.TrimSpace(line), ",")
		for i, path := range paths {
			paths[i], _, _ = strings.Cut(path, " [") // a variant built for a test
		}
		graph[paths[0]] = append(graph[paths[0]], paths[1:]...)
	}
	return graph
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
