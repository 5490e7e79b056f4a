package store

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func save(t *testing.T, d Dir, c Case) string {
	t.Helper()
	path, err := d.Save(c)
	if err != nil {
		t.Error(err)
	}
	return path
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestSaveAndLoad(t *testing.T) {
	root := filepath.Join(t.TempDir(), "testdata", "hegel")
	d := At(root, "TestCache", "CacheTest")
	if got := d.Load(); got != nil {
		t.Fatalf("a missing folder holds %v", got)
	}
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			c := sample()
			c.Notes = []string{strings.Repeat("note\n", i*100)}
			save(t, d, c)
			if got := d.Load(); len(got) != 1 || got[0].Err != nil {
				t.Errorf("while saving, loaded %v", got)
			}
		})
	}
	wg.Wait()
	path := save(t, d, sample())
	if files, _ := os.ReadDir(filepath.Join(root, "TestCache")); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o644 {
		t.Errorf("stat: %v, %v", info, err)
	}
	save(t, At(root, "TestCache", "Other"), sample())
	save(t, At(root, "TestOther", "CacheTest"), sample())
	if got, want := d.Load(), []Entry{{Path: path, Case: sample()}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDamagedFilesAreReportedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		"hegel case 1\nmachine CacheTest\nsetup\n": `line 3: it is cut short: the last line must be "end"; restore`,
		"hegel case 9\n": "upgrade hegel",
	} {
		d := At(t.TempDir(), "TestCache", "CacheTest")
		path := save(t, d, sample())
		write(t, path, text)
		write(t, filepath.Join(filepath.Dir(path), "._a.txt"), "litter")
		write(t, filepath.Join(filepath.Dir(path), "a.txt"), "hegel case 1\nmachine Other\n")
		again := save(t, d, sample())
		got := d.Load()
		if len(got) != 2 || got[0].Path != path || got[1].Path != again || got[1].Err != nil || read(t, path) != text {
			t.Fatalf("got %+v", got)
		}
		wantError(t, got[0].Err, want)
	}
}

func TestAFileInPlaceOfTheFolder(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "TestCache"), "")
	d := At(root, "TestCache", "CacheTest")
	_, err := d.Save(sample())
	wantError(t, err, "cannot save the failure")
	got := d.Load()
	if len(got) != 1 {
		t.Fatalf("got %v", got)
	}
	wantError(t, got[0].Err, "cannot be read")
}

func TestEveryTestGetsASafeFolderOfItsOwn(t *testing.T) {
	root, long := t.TempDir(), "Test"+strings.Repeat("x", 500)
	names := []string{
		"TestQueue", "TestQUEUE", "Testqueue", "TestA_b", "TestA/b", "TestA/B", `TestA\b`, "TestA/b.", "TestA/b#01",
		`TestA/<>:"|?*`, "TestA/../../b", "..", ".", "", "CON", "nul", "com1", "Test世", "Test界", long, long + "y",
	}
	safe, taken := regexp.MustCompile(`^Test[\w-]{0,76}$`), map[string]bool{}
	for _, name := range names {
		folder := filepath.Dir(save(t, At(root, name, "M"), sample()))
		base := filepath.Base(folder)
		if filepath.Dir(folder) != root || !safe.MatchString(base) || taken[strings.ToLower(base)] {
			t.Errorf("%q is saved in %s", name, folder)
		}
		taken[strings.ToLower(base)] = true
	}
	if !taken["testqueue"] || !taken["testa_b"] {
		t.Errorf("plain names changed: %v", taken)
	}
	for _, name := range names {
		if got := At(root, name, "M").Load(); len(got) != 1 || got[0].Err != nil {
			t.Errorf("%q loads %v", name, got)
		}
	}
}
