package instrument

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var (
	// valueFlags are the flags of go test that take the next argument as their value.
	valueFlags = strings.Fields(`C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count
		covermode coverpkg coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags
		installsuffix instrument ldflags list memprofile memprofilerate mod modfile mutexprofile mutexprofilefraction
		o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout toolexec trace vet`)
	// switchFlags are those that do not.
	switchFlags = strings.Fields(`a artifacts asan benchmem buildvcs c cover failfast fullpath json linkshared
		modcacherw msan n race short trimpath v work x`)
	// loadFlags change which packages make up a test.
	loadFlags = strings.Fields("asan mod modfile msan overlay race tags")

	errToolexec = errors.New("-toolexec cannot be set, as hegel test is built on it: remove it from the flags and GOFLAGS")
)

// A commandLine is the arguments of hegel test, sorted by who needs them.
type commandLine struct {
	chdir    []string // -C, which go wants first
	rest     []string // what goes to go test as it is
	load     []string // those of rest that go list needs too
	packages []string
	gcflags  []string // values of -gcflags
	only     []string // patterns of -instrument
}

func parseCommandLine(args []string) (*commandLine, error) {
	l := &commandLine{}
	packagesEnded := false
	for len(args) > 0 {
		arg, width := args[0], 1
		if arg == "-args" || arg == "--args" || arg == "--" {
			break
		}
		if !strings.HasPrefix(arg, "-") {
			if !packagesEnded {
				l.packages = append(l.packages, arg)
			}
			l.rest, args = append(l.rest, arg), args[1:]
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		bare := strings.TrimPrefix(name, "test.")
		if !hasValue && slices.Contains(valueFlags, bare) {
			if len(args) == 1 {
				return nil, fmt.Errorf("flag needs an argument: -%s", name)
			}
			value, width = args[1], 2
		}
		// As in go test, no package follows a flag of the test binary's own.
		known := slices.Contains(valueFlags, bare) || slices.Contains(switchFlags, bare)
		packagesEnded = packagesEnded || !known || len(l.packages) > 0
		switch name {
		case "toolexec":
			return nil, errToolexec
		case "C":
			l.chdir = args[:width]
		case "gcflags":
			l.gcflags = append(l.gcflags, value)
		case "instrument":
			l.only = append(l.only, strings.Split(value, ",")...)
		default:
			l.rest = append(l.rest, args[:width]...)
		}
		if slices.Contains(loadFlags, name) {
			l.load = append(l.load, args[:width]...)
		}
		args = args[width:]
	}
	l.rest = append(l.rest, args...)
	return l, nil
}

// inherit takes in the settings of GOFLAGS that this command's flags would override.
func (l *commandLine) inherit(goFlags []string) error {
	var gcflags []string
	for _, flag := range goFlags {
		switch name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); name {
		case "toolexec":
			return errToolexec
		case "gcflags":
			gcflags = append(gcflags, value)
		}
	}
	l.gcflags = append(gcflags, l.gcflags...)
	return nil
}

// markedGCFlags returns the user's -gcflags, with mark added for the selected
// packages. Of several that match, go takes the last. The patterns are all import
// paths, as Go 1.27 does not match "std" against a test's imports.
func (l *commandLine) markedGCFlags(mark string, s selection) []string {
	var flags []string
	for _, root := range s.roots {
		flags = append(flags, "-gcflags="+root+"/...="+mark)
	}
	for _, value := range l.gcflags {
		flags = append(flags, "-gcflags="+strings.TrimSpace(value+" "+mark))
	}
	for _, pkg := range s.skipped {
		own := ""
		for _, value := range l.gcflags {
			if pattern, rest, _ := strings.Cut(value, "="); pattern == "all" || pattern == pkg {
				own = rest
			}
		}
		flags = append(flags, "-gcflags="+pkg+"="+own)
	}
	return flags
}
