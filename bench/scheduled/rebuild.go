package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// printRebuild times both commands on a copy of the package realworld, after an edit to its code.
func printRebuild(w io.Writer) (err error) {
	dir, err := os.MkdirTemp(".", "rebuilt")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.CopyFS(dir, os.DirFS("realworld")); err != nil {
		return err
	}
	const edits = 7
	var times [2][]time.Duration
	for range 1 + edits {
		for i, command := range [][]string{plainTest, scheduledTest} {
			edit := fmt.Sprintf("package realworld\n\nvar edited int64\n\nfunc init() { edited = %d }\n", time.Now().UnixNano())
			if err := os.WriteFile(filepath.Join(dir, "edit.go"), []byte(edit), 0o644); err != nil {
				return err
			}
			start := time.Now()
			if _, err := goCommand(command, "-run=^$", "./"+dir); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	median := func(d []time.Duration) time.Duration { return slices.Sorted(slices.Values(d[1:]))[edits/2] }
	plain, scheduled := median(times[0]), median(times[1])
	fmt.Fprintf(w, "After one edit, medians of %d: go test takes %v, and go tool hegel test %v, which is %.2f times as long.\n",
		edits, plain.Round(time.Millisecond), scheduled.Round(time.Millisecond), scheduled.Seconds()/plain.Seconds())
	return nil
}
