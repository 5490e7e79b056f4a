package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
)

// mapPoint names op's map to the scheduler. Two goroutines at such points prove a
// race only if neither can synchronise before its access, so the point must follow
// every call that the access follows.
func (f *file) mapPoint(op operation, ops []operation) []wrap {
	helper := f.call("read", op.operand.End())
	if op.kind == mapWrite {
		helper = f.call("write", op.operand.End())
	}
	awaitsAfter := func(e ast.Expr) bool {
		return slices.ContainsFunc(ops, func(other operation) bool {
			encloses := other.node.Pos() <= op.node.Pos() && op.node.End() <= other.node.End()
			return f.mayAwait(other) && other.node.End() > e.End() && !encloses
		})
	}
	if !awaitsAfter(op.operand) {
		return []wrap{around(op.operand, helper+", ", ")")}
	}
	i := slices.IndexFunc(op.inputs, func(e ast.Expr) bool { return !awaitsAfter(e) })
	if i < 0 || !f.repeatable(op.operand) {
		return nil
	}
	last, point := op.inputs[i], helper+", "+f.source(op.operand)+")"
	if n := f.results(last); n > 1 {
		return []wrap{f.hold(last.Pos(), last.End(), n, point)}
	}
	return f.through(last, "_hegel_first(", ", "+point+")")
}

// mayAwait reports whether op could synchronise. A pure function can do so only
// through a method or a function that it is given.
func (f facts) mayAwait(op operation) bool {
	call, ok := op.node.(*ast.CallExpr)
	if !ok || op.kind != localCall {
		return op.calls()
	}
	fn, ok := f.callee(call).(*types.Func)
	return !ok || fn.Pkg() == f.pkg || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		_, plain := f.info.Types[arg].Type.(*types.Basic)
		return !plain
	})
}

// watchers names the helper for each function of package maps that takes a map.
var watchers = map[string]string{
	"All": "iterate", "Keys": "iterate", "Values": "iterate",
	"Clone": "clone", "Equal": "equal", "EqualFunc": "equalFunc",
	"Copy": "copy", "DeleteFunc": "deleteFunc", "Insert": "insert",
}

// watchMaps turns maps.F(m) into helper(site, maps.F, m).
func (f *file) watchMaps(call *ast.CallExpr) {
	fn, ok := f.callee(call).(*types.Func)
	if !ok || fn.Pkg() == nil || fn.Pkg().Path() != "maps" || watchers[fn.Name()] == "" {
		return
	}
	if f.results(call.Args[0]) > 1 || f.helpers.Predeclared("comparable") == "" {
		return
	}
	f.helpers.Maps = true
	f.insert(call.Pos(), f.call(watchers[fn.Name()], call.Pos())+", ")
	f.replace(call.Lparen, call.Lparen+1, ", ")
}
