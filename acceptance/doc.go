// Package acceptance tests hegel as its users meet it: through the public API and, for the fixtures
// under testdata, through real runs of go test.
package acceptance
