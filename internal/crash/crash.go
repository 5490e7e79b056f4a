// Package crash remembers which cases were running when a process died.
//
// Each process maps one file into memory, and notes every case there before it runs. That costs a
// few stores, and the operating system keeps them whatever becomes of the process. A lock on the
// file tells later processes whether its owner is still alive.
package crash

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"
)

// A file is a table of keys, zero where a slot is free, and then the slots.
const (
	slots    = 128
	keysSize = slots * 8
	fileSize = keysSize + slots*slotSize

	// A crash that no run has come back for in this long is forgotten.
	keepFor = 30 * 24 * time.Hour
	suffix  = ".cases1" // the digit is the layout's version
)

var order = binary.LittleEndian

// A Ledger is this process's file, and what dead processes left in theirs.
type Ledger struct {
	lock *flock.Flock // held for as long as the Ledger is reachable
	mu   sync.Mutex
	data mmap.MMap
	left []*Crash
}

// Open creates a ledger in dir, and removes those of dead processes that hold nothing.
func Open(dir string) (*Ledger, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	l := new(Ledger)
	others, _ := os.ReadDir(dir)
	for _, other := range others {
		if filepath.Ext(other.Name()) == suffix {
			l.left = append(l.left, salvage(filepath.Join(dir, other.Name()))...)
		}
	}
	file, err := os.CreateTemp(dir, "*"+suffix)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l.lock = flock.New(file.Name())
	// Windows locks the first byte against writes but not through a mapping. An empty file is left alone.
	if err := errors.Join(l.lock.Lock(), file.Truncate(fileSize)); err != nil {
		return nil, err
	}
	if l.data, err = mmap.Map(file, mmap.RDWR, 0); err != nil {
		return nil, err
	}
	return l, nil
}

func salvage(path string) (crashes []*Crash) {
	info, err := os.Stat(path)
	if err != nil || info.Size() != fileSize {
		return nil
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if dead, _ := lock.TryLock(); !dead || lock.Unlock() != nil {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	keys := make([]byte, keysSize)
	if _, err := file.ReadAt(keys, 0); err == nil && time.Since(info.ModTime()) < keepFor {
		for i := range slots {
			if key := order.Uint64(keys[8*i:]); key != 0 {
				crashes = append(crashes, read(file, key, i))
			}
		}
	}
	if file.Close(); len(crashes) == 0 {
		os.Remove(path)
	}
	return crashes
}

// A Key identifies a run from one process to the next.
type Key uint64

// KeyOf returns the key of the run with the given description.
func KeyOf(parts ...string) Key {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write(append([]byte(part), 0))
	}
	return Key(h.Sum64() | 1)
}

// Take returns the crashes of a run, once.
func (l *Ledger) Take(key Key) (crashes []*Crash) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.left = slices.DeleteFunc(l.left, func(c *Crash) bool {
		if c.key == key {
			crashes = append(crashes, c)
		}
		return c.key == key
	})
	return crashes
}

// Claim returns a slot for one case at a time of a run, or nil if so many are running that none is free.
func (l *Ledger) Claim(key Key, shape Shape) *Slot {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range slots {
		if entry := l.data[8*i:][:8]; order.Uint64(entry) == 0 {
			s := &Slot{ledger: l, key: entry, data: l.data[keysSize+i*slotSize:][:slotSize]}
			s.begin(shape)
			order.PutUint64(entry, uint64(key))
			return s
		}
	}
	return nil
}

// Release frees the slot: its run has ended.
func (s *Slot) Release() {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	clear(s.key)
}

// Forget drops a crash that has been dealt with. Until then, every run is given it again.
func (c *Crash) Forget() error {
	file, err := os.OpenFile(c.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(make([]byte, 8), int64(8*c.slot))
	return errors.Join(err, file.Close())
}
