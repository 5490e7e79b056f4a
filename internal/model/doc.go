// Package model judges a system's results against a specification: the user's model ([New]), or the
// system itself run sequentially ([NewSelf]). Both ask package linear for an order of the calls
// that explains the results.
package model
