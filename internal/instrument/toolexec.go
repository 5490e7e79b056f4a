package instrument

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/instrument/stdlib"
)

// marker begins the compiler flag by which Test asks Tool to rewrite a package.
// As a flag it is part of that package's cache key, and of no other's.
const marker = "-hegel="

// Tool runs one tool of the Go toolchain on behalf of go's -toolexec flag.
func Tool(tool string, args []string) error {
	if strings.TrimSuffix(filepath.Base(tool), ".exe") != "compile" {
		return command(tool, args...).Run()
	}
	if slices.Equal(args, []string{"-V=full"}) {
		return identify(tool)
	}
	isMarker := func(arg string) bool { return strings.HasPrefix(arg, marker) }
	marked := slices.ContainsFunc(args, isMarker) && !slices.Contains(args, "-std")
	c := newCompilation(tool, slices.DeleteFunc(args, isMarker))
	switch {
	case stdlib.Patches(c.flag("-p")):
		return c.patched()
	case marked:
		return c.rewritten()
	}
	return c.plain()
}

// identify adds the patches to the compiler's identity, so that the build cache
// keeps plain and patched builds apart.
func identify(compiler string) error {
	id, err := exec.Command(compiler, "-V=full").Output()
	if err != nil {
		return err
	}
	_, err = fmt.Printf("%s hegel=%s\n", strings.TrimSpace(string(id)), stdlib.Fingerprint())
	return err
}

func (c *compilation) plain() error {
	return command(c.compiler, slices.Concat(c.flags, c.files)...).Run()
}

func (c *compilation) patched() error {
	sources, err := c.sources()
	if err != nil {
		return err
	}
	changed, err := stdlib.Apply(runtime.Version(), c.flag("-p"), sources)
	if err != nil {
		return err
	}
	args, err := c.argsWith(changed)
	if err != nil {
		return err
	}
	return command(c.compiler, args...).Run()
}

// rewritten compiles the package with scheduling points or, failing that, as it
// is. Errors in the user's code so come from the compiler, in its own words.
func (c *compilation) rewritten() error {
	obstacle := c.tryRewritten()
	if obstacle == nil {
		return nil
	}
	if err := c.plain(); err != nil {
		return err
	}
	reason, _, _ := strings.Cut(obstacle.Error(), "\n")
	fmt.Fprintf(os.Stderr, "hegel: %s is not instrumented: %s\n", c.flag("-p"), reason)
	return nil
}

func (c *compilation) tryRewritten() error {
	changed, err := c.rewrite()
	if err != nil {
		return err
	}
	args, err := c.argsWith(changed)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(args, lacksGenerics); i >= 0 {
		args[i] = "-lang=" + oldestLanguage
	}
	output, err := exec.Command(c.compiler, args...).CombinedOutput()
	if err != nil {
		return errors.Join(errors.New(string(output)), err)
	}
	_, err = os.Stdout.Write(output)
	return err
}

// command is a command that shares this process's input and output.
func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}
