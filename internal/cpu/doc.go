// Package cpu gives the control over processors that racing workers need: a clock that is always
// real, a way to move a thread, and a way to interrupt one.
package cpu

// CacheLine is how many bytes processors pass between them at a time.
const CacheLine = 64
