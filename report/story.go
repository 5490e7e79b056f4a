package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Turn is a stretch of a scheduled case in which one goroutine ran. One with no Goroutine comes
// last, and is a note on them all.
type Turn struct {
	Goroutine string
	Column    int // orders the goroutines
	Lines     []Remark
}

// A Remark is a sentence that ends in a place, if it has one, and is shown with that line of source.
type Remark struct {
	Text, Place string // "path/file.go:line"
	Aside       bool   // it belongs to the remark before
}

// story lays turns out with a column per goroutine, and time running down.
func story(turns []Turn, source sources) []string {
	if len(turns) == 0 {
		return nil
	}
	if n := len(turns) - 1; turns[n].Goroutine == "" {
		lines := story(turns[:n], source)
		if lines != nil {
			lines = append(lines, "")
		}
		return append(lines, remarks(turns[n].Lines, source)...)
	}
	heads := slices.Clone(turns)
	slices.SortFunc(heads, func(a, b Turn) int { return a.Column - b.Column })
	heads = slices.CompactFunc(heads, func(a, b Turn) bool { return a.Column == b.Column })
	grid := [][][]string{nil}
	for _, head := range heads {
		grid[0] = append(grid[0], []string{head.Goroutine})
	}
	var list []string // for more goroutines than there is room for
	for _, turn := range turns {
		var lines []string
		for _, line := range turn.Lines {
			lines = append(lines, source.cite(line.Text, line.Place)...)
		}
		lines = noteLimit.lines(lines...)
		cells := make([][]string, len(heads))
		if len(heads) > maxColumns {
			list = append(append(list, turn.Goroutine), indent("  ", lines)...)
			continue
		}
		cells[slices.IndexFunc(heads, func(h Turn) bool { return h.Column == turn.Column })] = wrap(lines, tableWidth/len(heads)-gutter)
		grid = append(grid, cells)
	}
	if list == nil {
		list = align(grid)
	}
	return append([]string{"schedule:"}, indent("  ", sectionLimit.cut(list))...)
}

func remarks(all []Remark, source sources) (lines []string) {
	for _, r := range all {
		lead := ""
		if r.Aside {
			lead = "  "
		}
		lines = append(lines, indent(lead, source.cite(r.Text, r.Place))...)
	}
	return sectionLimit.lines(lines...)
}

// sources holds the lines of the files that have been read. One that cannot be has none.
type sources map[string][]string

// cite ends text with a place, and quotes the source there.
func (s sources) cite(text, place string) []string {
	at := strings.LastIndexByte(place, ':')
	if at < 0 {
		return []string{text}
	}
	path := place[:at]
	if _, read := s[path]; !read {
		content, _ := os.ReadFile(path)
		s[path] = strings.Split(string(content), "\n")
	}
	lines := []string{fmt.Sprintf("%s at %s", text, filepath.Base(place))}
	if n, _ := strconv.Atoi(place[at+1:]); 0 < n && n <= len(s[path]) {
		if code := strings.Join(strings.Fields(s[path][n-1]), " "); code != "" {
			lines = append(lines, "  | "+clip(code, tableWidth))
		}
	}
	return lines
}
