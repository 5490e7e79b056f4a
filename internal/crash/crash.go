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

	"github.com/hegel/hegel/engine"
)

// A file is a table of keys, zero where a slot is free, and then the slots.
const (
	slots    = 128
	keysSize = slots * 8
	fileSize = keysSize + slots*slotSize

	// A crash that no run has come back for in this long is forgotten.
	keepFor = 30 * 24 * time.Hour
	suffix  = ".cases2" // the digit is the layout's version
)

var order = binary.LittleEndian

// A Ledger is this process's file, and what dead processes left in theirs.
type Ledger struct {
	lock   *flock.Flock // held for as long as the Ledger is reachable
	file   *os.File
	mu     sync.Mutex
	data   mmap.MMap
	backed int // slots that have room on the disk
	left   []*Crash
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
	var err error
	if l.file, err = os.CreateTemp(dir, "*"+suffix); err != nil {
		return nil, err
	}
	// The keys are written first, as on Windows the lock keeps writes, though not mappings, from
	// the first byte. Other processes leave the file alone until it has its full size.
	l.lock = flock.New(l.file.Name())
	if err = errors.Join(l.back(0, keysSize), l.lock.Lock(), l.file.Truncate(fileSize)); err == nil {
		l.data, err = mmap.Map(l.file, mmap.RDWR, 0)
	}
	if err != nil {
		return nil, errors.Join(err, l.lock.Unlock(), l.file.Close(), os.Remove(l.file.Name()))
	}
	return l, nil
}

// back gives part of the file room on the disk. Without it, a full disk would make a store fatal.
func (l *Ledger) back(offset, size int) error {
	_, err := l.file.WriteAt(make([]byte, size), int64(offset))
	return err
}

func salvage(path string) (crashes []*Crash) {
	info, err := os.Stat(path)
	if err != nil || info.Size() != fileSize {
		return nil
	}
	// A shared lock lets the packages of one go test look at the same time.
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if dead, _ := lock.TryRLock(); !dead || lock.Unlock() != nil {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	keys := make([]byte, keysSize)
	if _, err = file.ReadAt(keys, 0); err == nil && time.Since(info.ModTime()) < keepFor {
		for i := range slots {
			if key := order.Uint64(keys[8*i:]); key != 0 {
				crashes = append(crashes, read(file, key, i))
			}
		}
	}
	if file.Close(); err == nil && len(crashes) == 0 {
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

// Witness returns a function that notes the case that each of a run's lanes is about to begin,
// and one to call when the run has ended.
func (l *Ledger) Witness(key Key, shape Shape, lanes int) (note func(lane int, c *engine.Case), release func()) {
	claimed := make([]*slot, lanes)
	note = func(lane int, c *engine.Case) {
		if claimed[lane] == nil {
			claimed[lane] = l.claim(key, shape)
		}
		if s := claimed[lane]; s != nil {
			s.note(c)
		}
	}
	return note, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for lane, s := range claimed {
			if claimed[lane] = nil; s != nil {
				clear(s.key)
			}
		}
	}
}

// claim returns a free slot, or nil if there is no room.
func (l *Ledger) claim(key Key, shape Shape) *slot {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range slots {
		if entry := l.data[8*i:][:8]; order.Uint64(entry) == 0 {
			if i == l.backed && l.back(keysSize+i*slotSize, slotSize) != nil {
				return nil
			}
			l.backed = max(l.backed, i+1)
			s := &slot{key: entry, data: l.data[keysSize+i*slotSize:][:slotSize]}
			s.begin(shape)
			order.PutUint64(entry, uint64(key))
			return s
		}
	}
	return nil
}

// Forget drops a crash that has been dealt with. Until then, every run is given it again.
func (c *Crash) Forget() error {
	file, err := os.OpenFile(c.path, os.O_WRONLY, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil // another process has dealt with it too
	} else if err != nil {
		return err
	}
	_, err = file.WriteAt(make([]byte, 8), int64(8*c.slot))
	return errors.Join(err, file.Close())
}
