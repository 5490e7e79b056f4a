package stall

import (
	"reflect"
	"testing"
)

var sample = `goroutine 7 [sync.Mutex.Lock, 2 minutes, locked to thread]:
example.com/m.(*T[...]).Get(0x1, {0x2?, 0x3})
	C:/my code/m.go:12 +0x1d
...5 frames elided...
` + thisPackage + `.Mark(0xc0001, 0x0?)
	/h/stall.go:20 +0x2
created by example.com/m.Start in goroutine 1
	/m/start.go:3 +0x4
[originating from goroutine 1]:
main.main(...)
	/m/main.go:9 +0x5

goroutine 8 [select labels:{"a": "b, c]:"}]:
main.inlined(...)
	/m/main.go:4
`

func TestParseStacks(t *testing.T) {
	want := []Goroutine{
		{
			ID: 7, State: "sync.Mutex.Lock", parent: 1, tokens: []uintptr{0xc0001},
			Frames:    []Frame{{"example.com/m.(*T[...]).Get", "C:/my code/m.go", 12}, {thisPackage + ".Mark", "/h/stall.go", 20}},
			CreatedBy: Frame{"example.com/m.Start", "/m/start.go", 3},
		},
		{ID: 8, State: "select", Frames: []Frame{{"main.inlined", "/m/main.go", 4}}},
	}
	if got := parseStacks(sample); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func FuzzParseStacks(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(_ *testing.T, dump string) { parseStacks(dump) })
}

func FuzzParseHeap(f *testing.F) {
	f.Add([]byte("go1.7 heap dump\n\x01\x10\x08aaaaaaaa\x01\x00\x00\x04\x10\x00\x01\x00\x04\x00\x00\x00\x01x\x00\x00\x00\x00\x0a"))
	f.Fuzz(func(_ *testing.T, dump []byte) {
		if h, err := parseHeap(dump); err == nil {
			stuckForEver(h, nil, nil)
		}
	})
}
