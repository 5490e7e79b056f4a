// Package soak tests correct systems against models, to show that hegel raises no false alarm.
// Each test takes a moment; with -hegel.budget=1m each takes a minute.
package soak
