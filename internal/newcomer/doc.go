// Package newcomer tests the README: it follows it from a module outside the checkout, once for
// each way to install hegel. That takes minutes and needs git and sh, so it has a build tag:
//
//	go test -count 1 -tags newcomer ./internal/newcomer
package newcomer
