package racy

import (
	"testing"

	"github.com/hegel/hegel"
)

type tickets struct{ last int }

func (t *tickets) Next() int {
	t.last++
	return t.last
}

func TestMachine(t *testing.T) {
	t.Error(hegel.CheckConcurrent(&struct {
		Real tickets `hegel:"sut"`
	}{}))
}
