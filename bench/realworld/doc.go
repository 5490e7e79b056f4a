// Package realworld runs hegel on code that others wrote. Its tests are
// machines as a user would write them, knowing the documentation but no bug.
package realworld
