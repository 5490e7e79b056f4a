package heldout

import (
	"testing"

	"github.com/hegel/hegel/bench/bugs/bugstest"
)

func TestSubjects(t *testing.T) { bugstest.Run(t, Subjects) }
