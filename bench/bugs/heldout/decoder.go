package heldout

import (
	"strings"
	"unicode/utf8"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type packetSize int

var packetSizes = span[packetSize]{1, 64}

// decoder turns packets into text. Bug: it holds back at most two bytes of an unfinished rune.
type decoder struct {
	bug     bool
	pending []byte
	text    []byte
}

func (d *decoder) write(packet string) {
	d.pending = append(d.pending, packet...)
	for utf8.FullRune(d.pending) || d.bug && len(d.pending) > 2 {
		r, n := utf8.DecodeRune(d.pending)
		d.text, d.pending = utf8.AppendRune(d.text, r), d.pending[n:]
	}
}

type decoderTest struct {
	*bugs.Probe
	real      decoder
	sent      string
	delivered int
}

func (m *decoderTest) Rule_Send(text string) {
	m.Call()
	m.sent += strings.ToValidUTF8(text, "?")
}

func (m *decoderTest) Rule_Deliver(n packetSize) error {
	m.Call()
	end := min(m.delivered+int(n), len(m.sent))
	m.real.write(m.sent[m.delivered:end])
	m.delivered = end
	return m.Expect(string(m.real.text) == strings.ToValidUTF8(m.sent[:end], ""))
}

func (m *decoderTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Send":    bugs.Do1(m.Rule_Send, rapid.String()),
		"Deliver": bugs.Do1(m.Rule_Deliver, packetSizes.rapid()),
	})
}

var decoderSubject = bugs.Define("decoder",
	func(p *bugs.Probe) *decoderTest { return &decoderTest{Probe: p, real: decoder{bug: p.Bug}} },
	func(m *decoderTest) error {
		m.Rule_Send("\U00010000")
		return m.Rule_Deliver(3)
	}, packetSizes.use())
