package acceptance_test

import (
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

func TestMain(m *testing.M) { gotest.Main(m) }
