package realworld

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
	"github.com/spf13/afero"
)

type fsPath string

var fsPaths = hegel.Use(gen.OneOf[fsPath]("/a", "/b", "/c", "/a/a", "/a/b", "/b/a", "/b/b"))

type fsEntry struct {
	dir  bool
	text string
}

// fsMachine makes only calls that succeed on any file system.
type fsMachine struct {
	fs   afero.Fs
	tree map[fsPath]fsEntry
}

func newFSMachine(system afero.Fs) *fsMachine {
	return &fsMachine{system, map[fsPath]fsEntry{"/": {dir: true}}}
}

func (p fsPath) parent() fsPath         { return fsPath(path.Dir(string(p))) }
func (p fsPath) within(dir fsPath) bool { return strings.HasPrefix(string(p+"/"), string(dir+"/")) }

func (m *fsMachine) exists(p fsPath) bool { _, ok := m.tree[p]; return ok }
func (m *fsMachine) vacant(p fsPath) bool { return !m.exists(p) && m.tree[p.parent()].dir }

func (m *fsMachine) Pre_Mkdir(p fsPath) bool { return m.vacant(p) }

func (m *fsMachine) Rule_Mkdir(p fsPath) error {
	m.tree[p] = fsEntry{dir: true}
	return m.fs.Mkdir(string(p), 0o755)
}

func (m *fsMachine) Pre_Write(p fsPath, _ string) bool {
	return m.tree[p.parent()].dir && !m.tree[p].dir
}

func (m *fsMachine) Rule_Write(p fsPath, text string) error {
	m.tree[p] = fsEntry{text: text}
	return afero.WriteFile(m.fs, string(p), []byte(text), 0o644)
}

func (m *fsMachine) Pre_Remove(p fsPath) bool {
	for other := range m.tree {
		if other.parent() == p {
			return false
		}
	}
	return m.exists(p)
}

func (m *fsMachine) Rule_Remove(p fsPath) error {
	delete(m.tree, p)
	return m.fs.Remove(string(p))
}

func (m *fsMachine) Pre_Rename(from, to fsPath) bool {
	return m.exists(from) && m.vacant(to) && !to.within(from)
}

func (m *fsMachine) Rule_Rename(from, to fsPath) error {
	for p, entry := range maps.Clone(m.tree) {
		if p.within(from) {
			delete(m.tree, p)
			m.tree[to+p[len(from):]] = entry
		}
	}
	return m.fs.Rename(string(from), string(to))
}

func (m *fsMachine) Invariant_Always_Tree() error {
	got := map[fsPath]fsEntry{}
	err := afero.Walk(m.fs, "/", func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var text []byte
		if !info.IsDir() {
			text, err = afero.ReadFile(m.fs, name)
		}
		got[fsPath(filepath.ToSlash(name))] = fsEntry{info.IsDir(), string(text)}
		return err
	})
	if err == nil && !maps.Equal(got, m.tree) {
		return fmt.Errorf("the tree is %v, want %v", got, m.tree)
	}
	return err
}

// The disk shows that the machine is right, so the failure below is afero's.
func TestDiskPasses(t *testing.T) {
	onDisk := func(t *hegel.T) *fsMachine { return newFSMachine(afero.NewBasePathFs(afero.NewOsFs(), t.TempDir())) }
	hegel.Run(t, onDisk, fsPaths, hegel.Cases(20))
}

func TestMemMapFsRenameLeavesFilesBehind(t *testing.T) {
	err := hegel.Check(func() *fsMachine { return newFSMachine(afero.NewMemMapFs()) }, fsPaths, hegel.Seed(1))
	failure, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("want a failure, got %v", err)
	}
	t.Log(failure)
	// A directory, something in it, and the rename.
	steps := failure.Steps
	if len(steps) != 3 || steps[0].Rule != "Mkdir" || steps[2].Rule != "Rename" || steps[2].Args[0] != steps[0].Args[0] {
		t.Error("want three steps that end by renaming the directory")
	}
}
