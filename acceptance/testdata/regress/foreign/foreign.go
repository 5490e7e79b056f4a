// Package foreign has types that a test cannot always name.
package foreign

type Point struct{ X, Y int }

type Sealed struct {
	Open   int
	hidden *secret
}

type secret struct{ words []string }

func Seal(words ...string) Sealed { return Sealed{len(words), &secret{words}} }

type Level uint8
