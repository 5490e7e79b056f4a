package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

const maxPlainName = 80

var (
	unsafeRun = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	reserved  = regexp.MustCompile(`(?i)^(|con|prn|aux|nul|com\d|lpt\d|vendor)$`)

	// making keeps parallel tests whose names differ only in case from both taking the plain name.
	making sync.Mutex
)

// folderNames returns the folder that a test prefers and the one it falls back on.
// A hashed name has a hyphen, so it is never another test's plain name.
func folderNames(test string) (preferred, hashed string) {
	safe := unsafeRun.ReplaceAllString(test, "_")
	sum := sha256.Sum256([]byte(test))
	hashed = fmt.Sprintf("%.48s-%x", "Test"+strings.TrimPrefix(safe, "Test"), sum[:6])
	if safe != test || len(test) > maxPlainName || reserved.MatchString(test) {
		return hashed, hashed
	}
	return test, hashed
}

// findFolders returns the test's folders. It lists root, because on a file system that ignores
// case, opening a folder by name might open another test's.
func findFolders(root, test string) ([]string, error) {
	siblings, err := os.ReadDir(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	preferred, hashed := folderNames(test)
	var folders []string
	for _, s := range siblings {
		if s.Name() == preferred || s.Name() == hashed {
			folders = append(folders, filepath.Join(root, s.Name()))
		}
	}
	return folders, err
}

// makeFolder returns the test's folder, which it creates if need be. Of names that differ only
// in case, the first to be saved keeps its plain name.
func makeFolder(root, test string) (string, error) {
	making.Lock()
	defer making.Unlock()
	name, hashed := folderNames(test)
	siblings, _ := os.ReadDir(root) // MkdirAll reports whatever is wrong with root
	for _, s := range siblings {
		if s.Name() == hashed || s.Name() != name && strings.EqualFold(s.Name(), name) {
			name = hashed
		}
	}
	folder := filepath.Join(root, name)
	return folder, os.MkdirAll(folder, 0o755)
}
