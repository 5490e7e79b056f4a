package realworld

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"

	"github.com/hegel/hegel"
)

const ttl = time.Hour

type expiringEntry struct {
	value int
	until time.Time
}

// expirableMachine holds a cache whose sweeper can never be stopped.
type expirableMachine struct {
	cache   *expirable.LRU[string, int]
	entries map[string]expiringEntry
	// forgiving accepts a zero value as the answer for a key that has expired.
	forgiving bool
}

func (m *expirableMachine) Setup() {
	m.cache, m.entries = expirable.NewLRU[string, int](0, nil, ttl), map[string]expiringEntry{}
}

func (m *expirableMachine) Rule_Wait(seconds uint8) { time.Sleep(time.Duration(seconds) * time.Second) }

func (m *expirableMachine) Rule_Outlive(k string) {
	time.Sleep(time.Until(m.entries[k].until) + time.Millisecond)
}

func (m *expirableMachine) Rule_Add(k string, v int) {
	m.cache.Add(k, v)
	m.entries[k] = expiringEntry{v, time.Now().Add(ttl)}
}

func (m *expirableMachine) Rule_Get(t *hegel.T, k string) {
	got, hit := m.cache.Get(k)
	switch want, now := m.entries[k], time.Now(); {
	case now.Before(want.until) && (!hit || got != want.value):
		t.Errorf("got %v, %v, want %v", got, hit, want.value)
	case now.After(want.until) && hit && (!m.forgiving || got != 0):
		t.Errorf("got %v as a hit, %v after the key expired", got, now.Sub(want.until))
	}
}

func TestExpirableAnswersAnExpiredKeyWithAHit(t *testing.T) {
	err := hegel.Check(&expirableMachine{}, hegel.VirtualTime(), hegel.Seed(1), hegel.Cases(10_000))
	f, ok := errors.AsType[*hegel.Failure](err)
	if !ok || !strings.Contains(f.Error(), "got 0 as a hit") {
		t.Fatal(err)
	}
	t.Log(f)
}

func TestExpirableIsOtherwiseSound(t *testing.T) {
	hegel.Run(t, &expirableMachine{forgiving: true}, hegel.VirtualTime())
}
