package realworld

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"testing"

	"github.com/hegel/hegel"
	bolt "go.etcd.io/bbolt"
)

var boltBucket = []byte("bucket")

type boltMachine struct {
	path string
	db   *bolt.DB
	tx   *bolt.Tx // nil between transactions

	committed, visible map[string]string
}

func (m *boltMachine) Setup(t *hegel.T) error {
	m.path = filepath.Join(t.TempDir(), "db")
	m.committed, m.visible = map[string]string{}, map[string]string{}
	if err := m.open(); err != nil {
		return err
	}
	return m.db.Update(func(tx *bolt.Tx) error {
		_, err := tx.CreateBucket(boltBucket)
		return err
	})
}

func (m *boltMachine) Teardown() {
	if m.tx != nil {
		_ = m.tx.Rollback() // Close would wait for it
	}
	if m.db != nil {
		m.db.Close()
	}
}

func (m *boltMachine) open() (err error) {
	m.db, err = bolt.Open(m.path, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true, PageSize: 1024})
	return err
}

func (m *boltMachine) Pre_Begin() bool                 { return m.tx == nil }
func (m *boltMachine) Pre_Reopen() bool                { return m.tx == nil }
func (m *boltMachine) Pre_Commit() bool                { return m.tx != nil }
func (m *boltMachine) Pre_Rollback() bool              { return m.tx != nil }
func (m *boltMachine) Pre_Put(k string, _ []byte) bool { return k != "" }

func (m *boltMachine) Rule_Begin() (err error) {
	m.tx, err = m.db.Begin(true)
	return err
}

func (m *boltMachine) Rule_Commit() error {
	tx := m.tx
	m.tx, m.committed = nil, maps.Clone(m.visible)
	return tx.Commit()
}

func (m *boltMachine) Rule_Rollback() error {
	tx := m.tx
	m.tx, m.visible = nil, maps.Clone(m.committed)
	return tx.Rollback()
}

func (m *boltMachine) Rule_Reopen() error { return errors.Join(m.db.Close(), m.open()) }

func (m *boltMachine) Rule_Put(k string, v []byte) error {
	m.visible[k] = string(v)
	return m.write(func(b *bolt.Bucket) error { return b.Put([]byte(k), v) })
}

func (m *boltMachine) Rule_Delete(k string) error {
	delete(m.visible, k)
	return m.write(func(b *bolt.Bucket) error { return b.Delete([]byte(k)) })
}

// write joins the open transaction, or else commits at once.
func (m *boltMachine) write(change func(*bolt.Bucket) error) error {
	if m.tx != nil {
		return change(m.tx.Bucket(boltBucket))
	}
	m.committed = maps.Clone(m.visible)
	return m.db.Update(func(tx *bolt.Tx) error { return change(tx.Bucket(boltBucket)) })
}

func (m *boltMachine) Invariant_Always_WriterSeesItsWrites() error {
	if m.tx == nil {
		return nil
	}
	return boltHolds(m.tx, m.visible)
}

func (m *boltMachine) Invariant_Always_ReadersSeeCommits() error {
	return m.db.View(func(tx *bolt.Tx) error { return boltHolds(tx, m.committed) })
}

func boltHolds(tx *bolt.Tx, want map[string]string) error {
	got := map[string]string{}
	err := tx.Bucket(boltBucket).ForEach(func(k, v []byte) error {
		got[string(k)] = string(v)
		return nil
	})
	if err == nil && !maps.Equal(got, want) {
		return fmt.Errorf("the bucket holds %q, want %q", got, want)
	}
	return err
}

func TestBbolt(t *testing.T) { hegel.Run(t, &boltMachine{}) }
