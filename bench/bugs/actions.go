package bugs

import "pgregory.net/rapid"

// Actions is the argument of rapid's Repeat. The key "" holds the invariant.
type Actions = map[string]func(*rapid.T)

// Must fails the case on an error.
func Must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// Do is the action that calls a rule or an invariant with no arguments.
func Do[F func() | func() error](rule F) func(*rapid.T) {
	if call, ok := any(rule).(func()); ok {
		return func(*rapid.T) { call() }
	}
	call := any(rule).(func() error)
	return func(t *rapid.T) { Must(t, call()) }
}

// Do1 is the action that draws one argument and calls the rule.
func Do1[A any, F func(A) | func(A) error](rule F, a *rapid.Generator[A]) func(*rapid.T) {
	if call, ok := any(rule).(func(A)); ok {
		return func(t *rapid.T) { call(a.Draw(t, "a")) }
	}
	call := any(rule).(func(A) error)
	return func(t *rapid.T) { Must(t, call(a.Draw(t, "a"))) }
}

// Do2 is the action that draws two arguments and calls the rule.
func Do2[A, B any, F func(A, B) | func(A, B) error](rule F, a *rapid.Generator[A], b *rapid.Generator[B]) func(*rapid.T) {
	if call, ok := any(rule).(func(A, B)); ok {
		return func(t *rapid.T) { call(a.Draw(t, "a"), b.Draw(t, "b")) }
	}
	call := any(rule).(func(A, B) error)
	return func(t *rapid.T) { Must(t, call(a.Draw(t, "a"), b.Draw(t, "b"))) }
}

// When skips the action, before it draws, unless the precondition holds.
func When(pre func() bool, action func(*rapid.T)) func(*rapid.T) {
	return func(t *rapid.T) {
		if !pre() {
			t.SkipNow()
		}
		action(t)
	}
}
