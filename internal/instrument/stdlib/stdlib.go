// Package stdlib patches the standard library, as it is compiled, so that hegel's
// scheduler can control goroutines, locks, clocks and randomness. The patches
// hold mechanism only and do nothing outside a case. They depend on the Go
// release, so each must apply exactly or the build fails.
package stdlib

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"go/version"
	"maps"
	"slices"
	"strings"
)

//go:embed added
var added embed.FS

// Check returns an error unless the patches know the given version of Go.
func Check(goVersion string) error {
	if !slices.Contains(releases, version.Lang(goVersion)) {
		return fmt.Errorf("the scheduler does not know %s: use %s, upgrade hegel, or run plain go test",
			goVersion, strings.Join(releases, " or "))
	}
	return nil
}

// Patches reports whether the package with the given import path is patched.
func Patches(pkg string) bool {
	_, ok := patches[pkg]
	return ok
}

// Fingerprint changes when the patches do, and only then.
func Fingerprint() string {
	hash := sha256.New()
	for _, pkg := range slices.Sorted(maps.Keys(patches)) {
		fmt.Fprintln(hash, pkg, patches[pkg].edits)
		for _, name := range patches[pkg].added {
			fmt.Fprintln(hash, addedFile(name))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// Apply takes a package's sources by file name, and returns those that change
// and those that are new.
func Apply(goVersion, pkg string, sources map[string]string) (map[string]string, error) {
	changed := map[string]string{}
	for _, e := range patches[pkg].edits {
		if e.release != "" && e.release != version.Lang(goVersion) {
			continue
		}
		matches := 0
		for name, text := range sources {
			if n := strings.Count(text, e.old); n > 0 {
				matches += n
				if edited, ok := changed[name]; ok {
					text = edited
				}
				changed[name] = strings.Replace(text, e.old, e.new, 1)
			}
		}
		if matches != 1 {
			return nil, fmt.Errorf("cannot patch %s of %s, where %q occurs %d times: upgrade hegel, or run plain go test",
				pkg, goVersion, e.old, matches)
		}
	}
	for _, name := range patches[pkg].added {
		changed["hegel_"+strings.TrimSuffix(name, ".txt")] = addedFile(name)
	}
	return changed, nil
}

func addedFile(name string) string {
	text, err := added.ReadFile("added/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}
