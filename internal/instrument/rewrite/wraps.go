package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A wrap passes the expressions between two positions through a helper.
type wrap struct {
	from, to    token.Pos
	open, close string
}

func around(n ast.Node, open, close string) wrap { return wrap{n.Pos(), n.End(), open, close} }

// inner returns the points that go between the operations of one statement. stores
// says that the statement ends by writing to shared memory or to a channel.
func (f *file) inner(ops []operation, stores bool) []wrap {
	var wraps []wrap
	for i, op := range ops {
		switch {
		case op.calls() && (stores || slices.ContainsFunc(ops[i+1:], operation.visible)):
			wraps = append(wraps, f.pointAfter(op.node.(ast.Expr))...)
		case op.operand != nil:
			wraps = supersede(wraps, f.mapPoint(op, ops))
		}
	}
	return wraps
}

// supersede adds wraps in the place of any around the same text: one point is enough.
func supersede(wraps, better []wrap) []wrap {
	for _, b := range better {
		wraps = append(slices.DeleteFunc(wraps, func(w wrap) bool { return w.from == b.from && w.to == b.to }), b)
	}
	return wraps
}

// pointAfter puts a point between the evaluation of e and the use of its value.
func (f *file) pointAfter(e ast.Expr) []wrap {
	if n := f.results(e); n > 1 {
		return []wrap{f.hold(e.Pos(), e.End(), n, f.call("point", e.End())+")")}
	}
	return f.through(e, f.call("after", e.End())+", ", ")")
}

// hold keeps n values waiting while the call meanwhile is made.
func (f *file) hold(from, to token.Pos, n int, meanwhile string) wrap {
	f.helpers.Tuples[n] = true
	return wrap{from, to, fmt.Sprintf("_hegel_hold%d(", n), ").past(" + meanwhile + ")"}
}

// through passes e through a generic identity, if that can be done and keep its type.
func (f *file) through(e ast.Expr, open, close string) []wrap {
	if f.typed(e) {
		return []wrap{around(e, open, close)}
	}
	if f.info.Types[e].Value != nil {
		return nil
	}
	// The comparison makes a bool untyped again.
	truth := []wrap{around(e, "("+open, close+" == (0 == 0))")}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return truth
		} else if e.Op != token.ARROW {
			return f.through(e.X, open, close)
		}
	case *ast.BinaryExpr:
		if e.Op.Precedence() <= token.EQL.Precedence() {
			return truth
		}
		// A shifted constant takes its type from outside, but the count has its own.
		if f.info.Types[e.Y].Value != nil {
			return f.through(e.X, open, close)
		} else if !f.acts(e.Y) || f.info.Types[e.X].Value != nil {
			return f.through(e.Y, open, close)
		}
	}
	return nil
}

// results returns the number of values that e yields if it is a call, or else 1.
func (f facts) results(e ast.Expr) int {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if tuple, ok := f.info.Types[call].Type.(*types.Tuple); ok {
			return tuple.Len()
		}
	}
	return 1
}

// apply makes the edits, nesting wraps that share an end. Of two around one
// expression, the later is outside.
func (f *file) apply(wraps []wrap) {
	slices.SortStableFunc(wraps, func(a, b wrap) int { return int(a.to-a.from) - int(b.to-b.from) })
	for _, w := range wraps {
		f.insert(w.to, w.close)
	}
	for _, w := range slices.Backward(wraps) {
		f.insert(w.from, w.open)
	}
}
