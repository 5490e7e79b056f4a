package tuning_test

import (
	"testing"

	"github.com/hegel/hegel/bench/bugs/bugstest"
	"github.com/hegel/hegel/bench/bugs/tuning"
)

func TestSubjects(t *testing.T) { bugstest.Run(t, tuning.Subjects) }
