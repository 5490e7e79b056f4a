package acceptance_test

import (
	"testing"

	"github.com/hegel/hegel/internal/gotest"
)

func TestDataRaceIsTiedToItsCase(t *testing.T) {
	for _, test := range []string{"TestUnlocked", "TestBusy"} {
		for _, procs := range []string{"1", "2"} {
			t.Run(test+" on "+procs, func(t *testing.T) {
				gotest.Build(t, "testdata/races", "-race").Run(test, "-test.cpu="+procs).
					Fails("WARNING: DATA RACE", "Rule_Incr", "reported a data race during this case", "Incr()")
			})
		}
	}
}

func TestEngineHasNoDataRace(t *testing.T) {
	gotest.Build(t, "testdata/races", "-race").Run("TestBusyLocked").Passes()
	gotest.Build(t, "testdata/races", "-race").Run("TestLatecomer").Fails("Wait hung").Lacks("DATA RACE")
}
