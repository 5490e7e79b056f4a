// Package race talks to the race detector, when there is one.
package race
