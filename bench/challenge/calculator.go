package challenge

import (
	"fmt"

	"github.com/hegel/hegel/gen"
)

// expression is a literal when it has no operator.
type expression struct {
	operator    rune
	literal     int
	left, right *expression
}

func expressions(depth int) gen.Generator[*expression] {
	literal := gen.Transform(gen.Of[int](), func(v int) *expression { return &expression{literal: v} })
	if depth == 0 {
		return literal
	}
	operand := expressions(depth - 1)
	binary := func(operator rune) gen.Generator[*expression] {
		return gen.Custom(func(s *gen.Source) *expression {
			return &expression{operator: operator, left: operand.Draw(s), right: operand.Draw(s)}
		})
	}
	return gen.Either(literal, binary('+'), binary('/'))
}

func (e *expression) String() string {
	if e.operator == 0 {
		return fmt.Sprint(e.literal)
	}
	return fmt.Sprintf("(%v%c%v)", e.left, e.operator, e.right)
}

func dividesSafely(e *expression) bool {
	_, ok := e.value()
	return ok || e.hasLiteralZeroDivisor()
}

func (e *expression) hasLiteralZeroDivisor() bool {
	return e.operator != 0 &&
		(e.operator == '/' && *e.right == expression{} || e.left.hasLiteralZeroDivisor() || e.right.hasLiteralZeroDivisor())
}

func (e *expression) value() (v int, ok bool) {
	if e.operator == 0 {
		return e.literal, true
	}
	left, leftOK := e.left.value()
	right, rightOK := e.right.value()
	switch {
	case !leftOK || !rightOK || e.operator == '/' && right == 0:
		return 0, false
	case e.operator == '/':
		return left / right, true
	}
	return left + right, true
}
