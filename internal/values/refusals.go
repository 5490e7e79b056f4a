package values

import (
	"fmt"
	"strings"
)

// Opaque reports whether the hidden fields of a standard package's types must agree with each other,
// so that arbitrary ones would make a value that no program can.
func Opaque(pkgPath string) bool {
	switch pkgPath {
	case "bufio", "bytes", "container/list", "container/ring", "math/big", "net/netip", "os", "reflect",
		"regexp", "strings", "time", "unique", "weak":
		return true
	}
	return false
}

// LeftZero reports whether a package's structs are generated as their zero values.
func LeftZero(pkgPath string) bool { return pkgPath == "sync" || pkgPath == "sync/atomic" }

// A Path leads from a type to one of its parts, by steps such as ".Name" and "[i]".
type Path []string

// Refuse says that the type at the end of p has no generator.
func (p Path) Refuse(part string) error {
	if len(p) > 0 && p[len(p)-1][0] == '.' {
		return fmt.Errorf(`cannot generate %s; give it a generator with hegel.Use, or leave the field zero with the tag hegel:"-"`, part)
	}
	return fmt.Errorf("cannot generate %s; give it a generator with hegel.Use, or draw the arguments in a Gen_ method", part)
}

// Locate says where in the type whole err arose.
func (p Path) Locate(whole string, named bool, err error) error {
	if len(p) == 0 {
		return err
	}
	if !named {
		whole = "(" + whole + ")"
	}
	return fmt.Errorf("%s%s: %w", whole, strings.Join(p, ""), err)
}
