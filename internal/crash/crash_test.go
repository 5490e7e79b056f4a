package crash

import (
	"os"
	"reflect"
	"testing"

	"github.com/hegel/hegel/engine"
)

func open(t testing.TB, dir string) *Ledger {
	t.Helper()
	l, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { die(l) })
	return l
}

// die leaves what the end of a process would.
func die(l *Ledger) {
	_ = l.data.Unmap()
	_ = l.lock.Unlock()
	_ = l.file.Close()
}

func TestTheLastTwoCasesOutliveTheirProcess(t *testing.T) {
	dir, key, shape := t.TempDir(), KeyOf("TestQueue"), Shape{50, 1, 3}
	tape := engine.Tape{{Kind: engine.Setup}, {Kind: engine.Call, Value: 2, Label: 7, Worker: 1}, {Value: -5, Depth: 1}}
	first := open(t, dir)
	note, _ := first.Witness(key, shape, 1)
	for _, c := range []engine.Case{{Seed: 1}, {Seed: 2, Guide: tape, Short: true}, {Seed: 3, Script: tape}, {Script: make(engine.Tape, maxChoices+1)}} {
		note(0, &c)
	}
	if got := open(t, dir).Take(key); got != nil {
		t.Fatalf("took %v from a live process", got)
	}

	die(first)
	later := open(t, dir)
	if got := later.Take(KeyOf("TestOther")); got != nil {
		t.Errorf("took %v for another test", got)
	}
	crashes := later.Take(key)
	want := []engine.Case{{Seed: 3, Script: tape}, {Seed: 2, Guide: tape, Short: true}}
	if len(crashes) != 1 || crashes[0].Shape != shape || !reflect.DeepEqual(crashes[0].Cases, want) || !reflect.DeepEqual(crashes[0].Earlier, []uint64{1}) {
		t.Fatalf("got %+v", crashes)
	}
	if len(open(t, dir).Take(key)) != 1 {
		t.Error("a crash was lost before it was forgotten")
	}
	if err := crashes[0].Forget(); err != nil {
		t.Fatal(err)
	}
	if got := open(t, dir).Take(key); got != nil {
		t.Errorf("took %v after Forget", got)
	}
}

func TestProcessesThatEndWellDoNotPileUp(t *testing.T) {
	dir := t.TempDir()
	for range 5 {
		l := open(t, dir)
		for range 2 * slots {
			note, release := l.Witness(KeyOf("Test"), Shape{}, 1)
			note(0, &engine.Case{Seed: 1})
			release()
		}
		die(l)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("%d files are left, want the last alone", len(files))
	}
}

func BenchmarkNote(b *testing.B) {
	note, release := open(b, b.TempDir()).Witness(KeyOf("Test"), Shape{}, 1)
	defer release()
	for c := new(engine.Case); b.Loop(); c.Seed++ {
		note(0, c)
	}
}
