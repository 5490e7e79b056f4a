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
	// inputs are what a map access evaluates first: its key, and what it stores.
	inputs []ast.Expr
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
				ops = append(ops, operation{mapRead, e, e.X, []ast.Expr{e.Index}})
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
		// A slice's elements are copied to a string or an array.
		if is[*types.Slice](f, call.Args[0]) && (is[*types.Basic](f, call) || is[*types.Array](f, call)) {
			return []operation{{kind: access, node: call}}
		}
		return nil
	case !isBuiltin && f.opaque(call):
		return []operation{{kind: opaqueCall, node: call}}
	case !isBuiltin:
		return []operation{{kind: localCall, node: call}}
	}
	switch name := builtin.Name(); {
	case (name == "delete" || name == "clear") && is[*types.Map](f, call.Args[0]):
		return []operation{{mapWrite, call, call.Args[0], call.Args[1:]}}
	case name == "close":
		return []operation{{kind: opaqueCall, node: call}}
	case name == "copy" || name == "clear" || name == "delete",
		name == "append" && call.Ellipsis.IsValid() && is[*types.Slice](f, call.Args[1]),
		name == "len" && (is[*types.Chan](f, call.Args[0]) || is[*types.Map](f, call.Args[0])):
		return []operation{{kind: access, node: call}}
	}
	return nil
}

// acts reports whether evaluating e may change anything.
func (f facts) acts(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			builtin, ok := f.callee(n).(*types.Builtin)
			computes := ok && slices.Contains([]string{"len", "cap", "min", "max"}, builtin.Name())
			if !computes && !f.info.Types[n.Fun].IsType() && f.info.Types[n].Value == nil {
				return true
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}
