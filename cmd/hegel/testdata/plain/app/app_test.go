package app

import (
	"flag"
	"testing"

	"example.com/app/odd"
	"example.com/old"
)

var fail = flag.String("fail", "", "fail with this message")

func TestMeaningIsKept(t *testing.T) {
	odd.Add()
	c := new(counter[int])
	c.n += c.bump()
	if c.n != 11 || greeting != "hello" || old.Last() != 3 || old.Line() != 18 || odd.N != 1 {
		t.Error(c.n, greeting, old.Last(), old.Line(), odd.N)
	}
	if *fail != "" {
		t.Error(*fail)
	}
}
