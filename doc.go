// Package hegel tests stateful code with generated sequences of calls.
//
// A machine is a struct whose methods are rules, which change its state, and invariants, which
// check it:
//
//	type Counter struct {
//		real  counter.Counter
//		count int
//	}
//
//	func (c *Counter) Rule_Add(n int8)                { c.real.Add(int(n)); c.count += int(n) }
//	func (c *Counter) Invariant_Always_Matches() bool { return c.real.Get() == c.count }
//
//	func TestCounter(t *testing.T) { hegel.Run(t, &Counter{}) }
//
// [Run] makes a fresh machine for each case, takes steps by calling rules with generated
// arguments, and reports the smallest failing trace that it can find. [RunConcurrent] calls the
// rules from several goroutines.
//
// # Methods
//
//	Rule_Name, Rule_Group_Name  a rule; only rules of one group run at the same time
//	Invariant_Name              runs first and last, and after a step with probability 1/Steps
//	Invariant_Always_Name       runs first, and after every step
//	Pre_Name                    whether the rule may run; takes nothing, or its arguments
//	Gen_Name                    returns the rule's arguments, drawn with the state in view
//	Setup, Teardown             around every case; Setup may take generated arguments
//
// Any of them may take a *[T], a [testing.TB] or a [context.Context]. A rule fails by panicking,
// through its T, or by returning a non-nil error last. An invariant returns nothing, a bool or an
// error. Invariants, Pre_ and Gen_ must not change the state.
//
// # Fields
//
//	hegel:"sut"                            the system: its methods become rules
//	hegel:"model"                          a plain Go type with the same methods, giving the right results
//	hegel:"shared"                         not copied: every case sees the same value
//	hegel:"min=1,max=8"                    drawn before Setup; also minlen, maxlen, alphabet, oneof, gen
//	hegel:"rule=Push,group=w,weight=3"     on a _ struct{} field: makes or configures a rule
//	hegel:"invariant=Sorted,always"        the same for an invariant
//
// With a model, every result must equal the model's and, in a concurrent run, be linearizable.
// With a system alone, a concurrent run must give the results of some sequential order.
//
// # Flags
//
// In a test, the flags -hegel.cases, -hegel.steps, -hegel.budget, -hegel.seed, -hegel.replay,
// -hegel.panic, -hegel.code, -hegel.keepgoing and -hegel.v beat the variables HEGEL_CASES and so on,
// which beat options.
package hegel
