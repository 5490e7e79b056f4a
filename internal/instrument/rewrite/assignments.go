package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An assignment is an assignment statement, or x++, which has no values.
type assignment struct {
	ast.Stmt
	targets, values []ast.Expr
	op              token.Token
	opPos           token.Pos
}

func (a assignment) updates() bool    { return a.op != token.ASSIGN && a.op != token.DEFINE }
func (a assignment) opEnd() token.Pos { return a.opPos + token.Pos(len(a.op.String())) }

// operator returns the + of x++ and of x += y.
func (a assignment) operator() string { return a.op.String()[:len(a.op.String())-1] }

// assignment also parts the reads from the writes in x++, x += y and x, y = f(x), y.
func (f *file) assignment(a assignment) (helper string) {
	if f.countsCoverage(a) {
		return ""
	}
	ops := f.operations(a.Stmt)
	if !slices.ContainsFunc(a.targets, f.shared) {
		f.apply(f.inner(ops, false))
		return pointFor(ops)
	}
	var mapWrites []operation
	ops = slices.DeleteFunc(ops, func(o operation) bool {
		stored := o.kind == mapRead && slices.ContainsFunc(a.targets, func(t ast.Expr) bool { return ast.Unparen(t) == o.node })
		if stored {
			mapWrites = append(mapWrites, operation{mapWrite, o.node, o.operand, slices.Concat(o.inputs, a.values)})
		}
		return stored
	})
	wraps := f.inner(ops, true)
	for _, write := range mapWrites {
		point := f.mapPoint(write, ops)
		if point == nil && len(a.targets) == 1 {
			point = f.storeInSavedMap(a)
		}
		wraps = supersede(wraps, point)
	}
	switch {
	case len(mapWrites) == len(a.targets):
		// Whatever came between the read and the write would be a race on the map.
	case a.updates():
		wraps = append(wraps, f.partUpdate(a)...)
	default:
		wraps = append(wraps, f.partValues(a.values)...)
	}
	f.apply(wraps)
	return "store"
}

// partValues puts a point after each value that reads shared memory. The compiler
// reads variables after it has made a statement's calls, and so it must stay.
func (f *file) partValues(values []ast.Expr) (wraps []wrap) {
	readsLate := false
	for i, value := range values {
		ops := f.operations(value)
		switch assertion, asserts := ast.Unparen(value).(*ast.TypeAssertExpr); {
		case pointFor(ops) == "" || ops[len(ops)-1].calls() && ops[len(ops)-1].node == ast.Unparen(value):
			// A call has its point already.
		case slices.ContainsFunc(values[i+1:], f.acts):
			readsLate = true
		case asserts && is[*types.Tuple](f.facts, value):
			wraps = append(wraps, f.pointAfter(assertion.X)...)
		default:
			wraps = append(wraps, f.pointAfter(value)...)
		}
	}
	if readsLate && !slices.ContainsFunc(values, func(e ast.Expr) bool { return !f.typed(e) }) {
		end := values[len(values)-1].End()
		wraps = append(wraps, f.hold(values[0].Pos(), end, len(values), f.call("point", end)+")"))
	}
	return wraps
}

// partUpdate turns x += y into x = after(x + (y)), by way of x's address if x cannot
// be evaluated twice.
func (f *file) partUpdate(a assignment) []wrap {
	target, valueActs := a.targets[0], slices.ContainsFunc(a.values, f.acts)
	update := func(x string) string { return " = " + f.call("after", a.opPos) + ", " + x + " " + a.operator() }
	var wraps []wrap
	switch {
	case f.repeatable(target) && (!valueActs || !strings.Contains(f.source(target), "[")):
		f.replace(a.opPos, a.opEnd(), update(f.source(target)))
	case !valueActs:
		f.replace(a.opPos, a.opEnd(), "; *_hegel_p"+update("*_hegel_p"))
		wraps = []wrap{f.block(a, "_hegel_p := &", "")}
	default:
		f.replace(a.opPos, a.opEnd(), ",")
		store := "; *_hegel_p" + update("*_hegel_p") + " _hegel_v)"
		if a.op == token.SHL_ASSIGN || a.op == token.SHR_ASSIGN {
			return []wrap{f.block(a, "_hegel_p, _hegel_v := &", store)}
		}
		return []wrap{f.block(a, "_hegel_p, _hegel_v := _hegel_operands(&", ")"+store)}
	}
	if a.values == nil {
		return append([]wrap{around(a, "", " 1)")}, wraps...)
	}
	return append(wraps, around(a.values[0], "(", "))"))
}

// storeInSavedMap gives m()[k()] = v its map's point, by evaluating the operands first.
func (f *file) storeInSavedMap(a assignment) []wrap {
	index, ok := a.targets[0].(*ast.IndexExpr)
	valueActs := slices.ContainsFunc(a.values, f.acts)
	if !ok || valueActs && !f.typed(a.values[0]) {
		return nil
	}
	// The text from cut to the operator moves. A constant key moves with it.
	saved, key, cut := "_hegel_m, _hegel_k", "_hegel_k", index.Index.End()
	constant := f.info.Types[index.Index].Value != nil
	if constant {
		saved, key, cut = "_hegel_m", f.source(index.Index), index.Lbrack
	}
	if !constant && !f.typed(index.Index) || strings.Contains(f.between(cut, a.opPos), "\n") {
		return nil
	}
	if !constant {
		f.replace(index.Lbrack, index.Lbrack+1, ", ")
	}
	store := "; " + f.call("write", a.opPos) + ", _hegel_m)[" + key + "] " + a.op.String()
	if !valueActs {
		f.replace(cut, a.opEnd(), store)
		return []wrap{f.block(a, saved+" := ", "")}
	}
	f.replace(cut, a.opEnd(), ",")
	return []wrap{f.block(a, saved+", _hegel_v := ", store+" _hegel_v")}
}

// block makes room for several statements in the place of one.
func (f *file) block(a assignment, before, after string) wrap {
	if f.listed[a.Stmt] {
		return around(a, "{ "+before, after+" }")
	}
	return around(a, "func() { "+before, after+" }()")
}

// repeatable reports whether e can be written twice on one line, to the same effect.
func (f *file) repeatable(e ast.Expr) bool {
	return !strings.Contains(f.source(e), "\n") && !f.acts(e)
}
