// Package crosscheck tests hegel's linearizability checker against porcupine,
// an independent one, on seeded random histories.
package crosscheck
