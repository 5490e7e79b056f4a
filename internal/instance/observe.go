package instance

import (
	"fmt"
	"strings"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/cpu"
	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tb"
	"github.com/hegel/hegel/report"
)

func (h *hand) callTimed(m *registry.Method, holder raw.Addr, c *engine.Invocation) {
	start := cpu.RealTime()
	h.call(m, holder, c.Frame)
	h.spent[c.Rule] += time.Duration(cpu.RealTime() - start)
}

// MoveTimes adds the time spent in each rule to totals, and forgets it.
func (in *Instance) MoveTimes(totals []time.Duration) {
	for w := range in.hands {
		for i, d := range in.hands[w].spent {
			totals[i] += d
		}
		clear(in.hands[w].spent)
	}
}

// TakeTally returns what user code has said through Event and Target, and forgets it.
func (in *Instance) TakeTally() (total tb.Tally) {
	if in.scope != nil {
		for w := range in.hands {
			in.hands[w].desk.MoveTally(&total)
		}
	}
	return total
}

func (in *Instance) announce(c *engine.Invocation) {
	if len(in.Runner.Calls()) == 1 && len(in.Drawn) > 0 && in.Registry.Setup == nil {
		in.announceSettings()
	}
	plan := &in.Plans[c.Rule]
	args, _ := in.describeValues(in.printer(new(Values)), plan.Params, c.Frame)
	line := plan.Name + "(" + strings.Join(args, ", ") + ")"
	if c.Concurrent {
		line = fmt.Sprintf("round %d, worker %d: %s", c.Round, c.Worker, line)
	}
	in.Announce(line)
}

// announceNote may be called by any worker, so it does not look for the names of handles.
func (in *Instance) announceNote(n journal.Note) {
	if text := noteText(report.Printer{}, &n); text != "" {
		in.Announce("  " + text)
	}
}

func (in *Instance) announceSettings() {
	machine, calls := in.describeSettings(in.printer(new(Values)))
	in.Announce(strings.Join(append([]string{machine}, calls...), "; "))
}
