package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An operation is a part of a statement that matters to other goroutines.
type operation struct {
	kind kind
	node ast.Node
	// operand is the map of a map access.
	operand ast.Expr
}

type kind int

const (
	access kind = iota // of shared memory
	mapRead
	mapWrite
	localCall  // of code that has its own points
	opaqueCall // of any other code, or a channel operation
)

func (o operation) calls() bool   { return o.kind >= localCall }
func (o operation) visible() bool { return o.kind != localCall }

// operations lists what n does, in the order of evaluation, closures aside.
func (f facts) operations(n ast.Node) []operation {
	var ops []operation
	var visit func(ast.Node) bool
	walk := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			ast.Inspect(e, visit)
		}
	}
	visit = func(n ast.Node) bool {
		e, isExpr := n.(ast.Expr)
		if !isExpr {
			return true
		}
		if tv := f.info.Types[e]; tv.Value != nil || tv.IsType() {
			return false
		}
		switch e := e.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			walk(e.Fun)
			walk(e.Args...)
			ops = append(ops, f.callOperations(e)...)
			return false
		case *ast.UnaryExpr:
			if e.Op == token.ARROW {
				walk(e.X)
				ops = append(ops, operation{kind: opaqueCall, node: e})
				return false
			}
		case *ast.IndexExpr:
			if is[*types.Map](f, e.X) {
				walk(e.X, e.Index)
				ops = append(ops, operation{mapRead, e, e.X})
				return false
			}
		}
		if f.shared(e) {
			ops = append(ops, operation{kind: access, node: e})
		}
		return true
	}
	if n != nil {
		ast.Inspect(n, visit)
	}
	return ops
}

func (f facts) callOperations(call *ast.CallExpr) []operation {
	builtin, isBuiltin := f.callee(call).(*types.Builtin)
	switch {
	case f.info.Types[call.Fun].IsType():
		return nil
	case !isBuiltin && f.opaque(call):
		return []operation{{kind: opaqueCall, node: call}}
	case !isBuiltin:
		return []operation{{kind: localCall, node: call}}
	}
	switch name := builtin.Name(); {
	case (name == "delete" || name == "clear") && is[*types.Map](f, call.Args[0]):
		return []operation{{mapWrite, call, call.Args[0]}}
	case name == "close":
		return []operation{{kind: opaqueCall, node: call}}
	case name == "copy" || name == "clear" || name == "delete",
		name == "len" && (is[*types.Chan](f, call.Args[0]) || is[*types.Map](f, call.Args[0])):
		return []operation{{kind: access, node: call}}
	}
	return nil
}

// A wrap passes an expression through a helper.
type wrap struct {
	node        ast.Node
	open, close string
}

// inner returns the points that go between the operations of one statement. stores
// says that the statement ends by writing to shared memory or to a channel.
func (f *file) inner(ops []operation, stores bool) []wrap {
	var wraps []wrap
	for i, op := range ops {
		later := ops[i+1:]
		switch {
		case op.calls() && f.typed(op.node.(ast.Expr)) && (stores || slices.ContainsFunc(later, operation.visible)):
			wraps = append(wraps, wrap{op.node, f.call("after", op.node.End()) + ", ", ")"})
		case op.operand != nil && !slices.ContainsFunc(ops, op.mayAwait):
			helper := "read"
			if op.kind == mapWrite {
				helper = "write"
			}
			wraps = append(wraps, wrap{op.operand, f.call(helper, op.operand.End()) + ", ", ")"})
		}
	}
	return wraps
}

// mayAwait reports whether other could synchronise between the naming of o's map
// and the access, in which case the map's point would prove no race.
func (o operation) mayAwait(other operation) bool {
	encloses := other.node.Pos() <= o.node.Pos() && o.node.End() <= other.node.End()
	return other.calls() && other.node.End() > o.operand.End() && !encloses
}

// apply makes the edits, nesting wraps that share an end. Of two around one
// expression, the later is outside.
func (f *file) apply(wraps []wrap) {
	slices.SortStableFunc(wraps, func(a, b wrap) int {
		return int(a.node.End()-a.node.Pos()) - int(b.node.End()-b.node.Pos())
	})
	for _, w := range wraps {
		f.insert(w.node.End(), w.close)
	}
	for _, w := range slices.Backward(wraps) {
		f.insert(w.node.Pos(), w.open)
	}
}
