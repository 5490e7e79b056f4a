package sample

import (
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

type flag bool

type T struct {
	mu   sync.Mutex
	n    int
	f    float64
	ok   flag
	next *T
	list []int
	m    map[string]int
	a    atomic.Int64
	c    chan int
	do   func() int
}

var global int

//go:linkname cheaprand runtime.cheaprand
func cheaprand() uint32

func pair() (int, error) { return 0, nil }

func locals(a int, s string) int {
	var array [2]int
	array[0] = a + int(s[0])
	a++
	return a + array[1] + int(unsafe.Sizeof(global))
}

func (t *T) writes(k int) {
	global++
	t.n -= k + 1
	t.n <<= k
	t.n += t.do()
	t.f *= 2
	t.n = 1 << t.n
	t.ok = t.n > 0
	t.next = t.next.next
	t.next = nil
	t.list = append(t.list, k)
	t.list[t.do()]++
	t.n, k = k, t.n
	t.n, _ = pair()
}

func (t *T) maps(k string) int {
	t.m[k] = 1
	t.m[k]++
	t.m[k] = t.do()
	t.m[k] = t.m["other"]
	delete(t.m, k)
	if v, ok := t.m[k]; ok {
		return v
	}
	for range t.m {
	}
	return t.m[k] + t.do()
}

func (t *T) calls() {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer close(t.c)
	t.a.Store(t.a.Load() + 1)
	t.c <- <-t.c
	v, ok := <-t.c
	_, _ = v, ok
	go t.do()
}

func (t *T) control() int {
	captured := 0
	func() { captured++ }()
outer:
	for p := t; p != nil; p = p.next {
		for v := range t.c {
			if t.ok && v > 0 || t.a.Load() == 0 {
				continue outer
			} else if n := t.n; n > 0 {
				goto again
			}
		}
	}
again:
	t.n--
	switch {
	case t.n > 0:
		goto again
	}
	select {
	case v := <-t.c:
		return v
	case t.c <- t.do():
		return captured
	}
}

func generic[S ~[]E, E ~int](s S, f func(E) E) {
	s[0] = f(s[1])
	s[1]++
}

//go:nosplit
func (t *T) untouched() { t.n++ }

func addressed() int {
	var t T
	go t.calls()
	return t.n
}

func (t *T) self() *T { return t }

func (t *T) parted(k int, v *any) {
	t.self().n -= k
	t.self().n += t.do()
	t.list[k] <<= t.do()
	t.self().n |= 1 << t.do()
	for ; k < 3; t.self().n++ {
	}
	t.list[0], t.list[1] = t.list[1], t.list[0]
	t.n, t.next, t.ok = t.n+1, nil, !(t.n > 0)
	t.n, k = t.n+1, t.do()
	t.n, t.ok = (*v).(int)
	t.n, t.ok = <-t.c
}

func (t *T) keyed(k string, key func() string, truth map[string]flag) int {
	t.m[strings.ToLower(k)] = 1
	t.m[key()]++
	(t.m[key()]) = t.do()
	t.m[k], _ = pair()
	truth[k] = t.do() > 0
	t.self().m[key()]++
	t.self().m[k] = t.do()
	t.self().m["k"] += t.do()
	delete(t.m, key())
	return t.m[key()]
}

func watched[M ~map[K]V, K, V comparable](m M, plain map[K]V, k K) bool {
	m[k] = plain[k]
	for range maps.Keys(m) {
	}
	_ = maps.Values[M](m)
	maps.Copy(plain, maps.Clone(m))
	maps.Insert(m, maps.All(plain))
	maps.Insert(m, func(func(K, V) bool) {})
	defer maps.DeleteFunc(m, func(K, V) bool { return true })
	return maps.Equal(m, plain) || maps.EqualFunc(m, plain, same)
}

func same[V comparable](a, b V) bool { return a == b }

func channel[C ~chan int, B ~[]byte](c C, b B) string {
	for range c {
	}
	_ = len(c)
	return string(b)
}
