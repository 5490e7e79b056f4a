package scheduled

import (
	"sync"
	"testing"

	"github.com/hegel/hegel/internal/sched"
)

func TestStoppedGoroutinesWritesCanBeRead(t *testing.T) {
	var logs [4][]int
	var mu sync.RWMutex
	var wg sync.WaitGroup
	result := sched.Run(sched.Config{}, func(g *sched.Goroutine) {
		mu.RLock()
		wg.Add(1)
		logs[0] = []int{1}
		round(g,
			func() { logs[1] = []int{1}; mu.Lock() },
			func() { logs[2] = []int{1}; wg.Wait() },
			func() { logs[3] = []int{1}; select {} })
	})
	if result.Verdict != sched.Deadlock || result.Leaked != 4 || logs[0][0]+logs[1][0]+logs[2][0]+logs[3][0] != 4 {
		t.Errorf("%+v", result)
	}
}
