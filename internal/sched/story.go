package sched

const maxStory = 10_000

// tell adds a switch to the story.
func (s *scheduler) tell(from, to *task) {
	if !s.config.Story || len(s.result.Story) == maxStory {
		return
	}
	s.result.Story = append(s.result.Story, Switch{s.step(), from.at, to.at, s.why(from, to), from.place, to.place, from.origin, s.early})
	s.early = nil
}

func (s *scheduler) why(from, to *task) string {
	why := from.waitsOn()
	switch d := s.result.Schedule[s.step()]; {
	case from.quiet && from != to && !from.ended && !from.joining && (from.quietRun == 0 || Backstage(to.at.Goroutine)):
		return "paused" // its place is only where it last left the system
	case why != running:
		return why
	case from == to:
		return "stopped"
	case len(d) > 0 && d[len(d)-1] == (Decision{Preempt, from.at, to.at.Goroutine}):
		return "preempted"
	}
	return "yielded"
}

// endStory tells the last turn if it matters, and forgets a drain in which nothing went wrong.
func (s *scheduler) endStory(last *task) {
	switch v := s.result.Verdict; {
	case v == Uncontrolled:
	case v == Completed && s.draining:
		s.result.Story = s.result.Story[:s.storyBefore]
	case v != Completed || s.early != nil:
		s.tell(last, last)
	}
}
