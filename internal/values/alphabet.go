package values

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hegel/hegel/engine"
)

// The default alphabet runs from simple to awkward, and then through the rest of Unicode.
const (
	printable = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" +
		" ./-_,:;!?'\"`()[]{}<>=+*&|^~%$#@\\\n"
	controls = "\t\r\x00\x01\x02\x03\x04\x05\x06\a\b\v\f\x0e\x0f" +
		"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f\x7f"
	// Ends of each UTF-8 width, letters whose case changes their length, marks, spaces and joiners.
	awkward = "\u00e9\u00df\u00c5\u00ff\u0080\u0085\u00a0\u00ad\u0130\u0131\u017f\u01c5\u023a\u0301\u03a3\u03c2" +
		"\u05d0\u0663\u07ff\u0800\u200d\u2028\u202e\u212a\u4e16\ufb01\ufeff\ufffd\uffff\U00010000\U0001f600\U0010ffff"

	surrogateMin, surrogateMax = 0xd800, 0xdfff

	listed     = 160 // characters in the three lists above
	allUnicode = listed + unicode.MaxRune + 1 - utf8.RuneSelf - (surrogateMax + 1 - surrogateMin)
)

var listedRunes = [listed]rune([]rune(printable + controls + awkward))

// themes are characters that parsers and encoders treat as belonging together.
var themes = []string{
	"a/", "ab/.", "a.-_", "ab ", "a. ", "a \t\n", "a\r\n", "\r\n", "a,\"\n", "\\n\n\"", "\\\"'a", "aA", "aAbB", "019", "01-.+e",
	"%20+a", "a=&;:", "<>&;a/", "a*?[]", "a{}()$", "a\x00", "a\u00e9\u4e16\U0001f600", "\u00e9\u00df\u0130\u0301\u212a\ufffd\U00010000k",
}

// words are what formats and languages reserve, with related ones side by side.
var words = strings.Split("null|nil|true|false|NaN|Inf|-|0|1|.|0x|1e9|a/|../|..|/|./|//|://|\r\n|a|\n| |#|--|;|'|\"|\\|\\n|\\u0000|"+
	"%s|%|%2F|${|}|{{|&amp;|<a>|]]>|\ufeff|=|[]", "|")

var (
	anyRune = engine.Alphabet{
		Size: allUnicode, Common: listed, Kind: engine.Variant, Label: mix(Label(reflect.TypeFor[string]()), "[]"),
		Themes: spellings(themes, runeIndexes), Words: spellings(words, runeIndexes),
	}
	anyByte = engine.Alphabet{
		Size: 256, Kind: engine.Uint,
		Themes: spellings(slices.Concat(themes, slices.Repeat([]string{"\x00\xff", "\x00\x01\x7f\x80\xfe\xff"}, 3)), byteValues),
		Words:  spellings(words, byteValues),
	}
)

func spellings(texts []string, spell func(string) []int32) [][]int32 {
	all := make([][]int32, len(texts))
	for i, text := range texts {
		all[i] = spell(text)
	}
	return all
}

// runeIndexes spells a text of listed characters in the default alphabet.
func runeIndexes(text string) []int32 {
	indexes := []rune(text)
	for i, r := range indexes {
		indexes[i] = int32(slices.Index(listedRunes[:], r))
	}
	return indexes
}

func byteValues(text string) []int32 {
	values := make([]int32, len(text))
	for i := range values {
		values[i] = int32(text[i])
	}
	return values
}

func defaultRune(index int32) rune {
	if index < listed {
		return listedRunes[index]
	}
	r := index - listed + utf8.RuneSelf
	if r >= surrogateMin {
		r += surrogateMax + 1 - surrogateMin
	}
	return r
}
