package main

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryTablePrints(t *testing.T) {
	chart := filepath.Join(t.TempDir(), "calls.svg")
	var out strings.Builder
	err := run(&out, []string{"-subject", "^(backspace|reverse|two ints)$", "-seeds", "1", "-time", "1ms", "-svg", chart, "bugs", "cost", "challenge"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"| backspace ", "| false alarms ", "| reverse ", "| two ints ", "| gopter "} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	svg, err := os.ReadFile(chart)
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Dots []struct{} `xml:"circle"`
	}
	if err := xml.Unmarshal(svg, &parsed); err != nil || len(parsed.Dots) != 4 {
		t.Errorf("want two dots in the legend and two for the subject, got %d, %v", len(parsed.Dots), err)
	}
}

func TestUnknownTableIsNamed(t *testing.T) {
	if err := run(io.Discard, []string{"bugz"}); err == nil || !strings.Contains(err.Error(), `"bugz"`) {
		t.Errorf("got %v", err)
	}
}
