package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Dir holds the saved failures of one machine type in one test.
type Dir struct{ root, test, machine string }

// At returns the Dir for a test and machine type under root, an absolute path to testdata/hegel.
func At(root, testName, machine string) Dir { return Dir{root, testName, machine} }

// An Entry is a saved failure, or the reason why it cannot be read. Err does not repeat Path.
type Entry struct {
	Path string
	Case Case
	Err  error
}

// Load returns the saved failures in order of file name. It changes nothing on disk.
func (d Dir) Load() []Entry {
	folders, err := findFolders(d.root, d.test)
	if err != nil {
		return []Entry{unreadable(d.root, err)}
	}
	var entries []Entry
	for _, folder := range folders {
		files, err := os.ReadDir(folder)
		if err != nil {
			entries = append(entries, unreadable(folder, err))
		}
		for _, file := range files {
			// Editors, archivers and Save itself leave hidden files about.
			if file.IsDir() || filepath.Ext(file.Name()) != ".txt" || strings.HasPrefix(file.Name(), ".") {
				continue
			}
			e := load(filepath.Join(folder, file.Name()))
			if e.Case.Machine == d.machine || e.Err != nil && e.Case.Machine == "" {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func load(path string) Entry {
	f, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer f.Close()
	c, err := decodeFrom(f)
	if err != nil && !errors.Is(err, errNewer) {
		err = fmt.Errorf("%w; restore the file from version control, or delete it", err)
	}
	return Entry{path, c, err}
}

func unreadable(path string, err error) Entry {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Entry{Path: path, Err: fmt.Errorf("it cannot be read: %w; make it readable, or delete it", err)}
}

// Save writes c, as a case of the Dir's machine, and returns the file's path.
// A file that holds the same case already is left as it is, and so is any other.
func (d Dir) Save(c Case) (path string, err error) {
	c.Machine = d.machine
	if path, err = d.save(c); err != nil {
		return "", fmt.Errorf("cannot save the failure: %w", err)
	}
	return path, nil
}

func (d Dir) save(c Case) (string, error) {
	text, bare := encode(c, c.Notes), encode(c, nil)
	if len(text) > maxBytes || len(c.Tape) > maxChoices {
		return "", fmt.Errorf("it is past the limit of %d MiB or %d choices; lower Steps", maxBytes>>20, maxChoices)
	}
	folder, err := makeFolder(d.root, d.test)
	if err != nil {
		return "", err
	}
	// A short name may be taken by a case that was edited or has a like hash.
	sum := sha256.Sum256(bare)
	for n := 3; n <= len(sum); n++ {
		path := filepath.Join(folder, fmt.Sprintf("%x.txt", sum[:n]))
		_, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			if err = writeAtomically(path, text); err == nil {
				return path, nil
			}
		}
		// On Windows the loser of a race to write the same case gets an error.
		if e := load(path); e.Err == nil && bytes.Equal(encode(e.Case, nil), bare) {
			return path, nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("every name for it in %s is taken; delete the damaged files there", folder)
}

func writeAtomically(path string, text []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(text)
	_ = f.Chmod(0o644) // some file systems have no modes
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
