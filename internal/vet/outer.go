package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// verdicts are the methods by which a test fails or ends. The rest, such as TempDir, do no harm.
var verdicts = []string{"Error", "Errorf", "Fail", "FailNow", "Fatal", "Fatalf", "Skip", "Skipf", "SkipNow"}

// checkOuterTIn scans a function that is given to an entry point.
func (c *checker) checkOuterTIn(e ast.Expr) {
	if assigned := c.assignments[c.variable(e)]; len(assigned) == 1 {
		e = assigned[0]
	}
	if literal, ok := ast.Unparen(e).(*ast.FuncLit); ok {
		c.scanForOuterT(literal)
	} else if decl := c.declaration(c.object(e)); decl != nil {
		c.scanForOuterT(decl)
	}
}

// scanForOuterT reports where fn, or what it calls, fails the whole test in place of its case.
func (c *checker) scanForOuterT(fn ast.Node) {
	if c.scanned[fn] {
		return
	}
	c.scanned[fn] = true
	for n := range ast.Preorder(fn) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if t := c.failedBy(call, func(v *types.Var) bool { return c.isOuterT(v, fn) }, nil); t != nil {
			c.report(call.Pos(), "%s is the outer test, so a failure through it is neither shrunk nor replayed; "+
				"take a *hegel.T or a testing.TB as a parameter, and use that", t.Name())
		}
		if decl := c.declaration(typeutil.Callee(c.TypesInfo, call)); decl != nil {
			c.scanForOuterT(decl)
		}
	}
}

func isTest(t types.Type) bool { return isPointer(t) && is(deref(t), "testing", "T", "B", "F") }

// isOuterT reports whether v, as used in fn, holds the test that started the run.
// For a parameter of fn that is the caller's affair.
func (c *checker) isOuterT(v *types.Var, fn ast.Node) bool {
	switch local := fn.Pos() <= v.Pos() && v.Pos() < fn.End(); {
	case v.Kind() == types.ParamVar:
		return !local && (isTest(v.Type()) || is(v.Type(), "testing", "TB"))
	case isTest(v.Type()):
		return true
	}
	// An interface may as well hold the T of the case.
	assigned := c.assignments[v]
	return len(assigned) > 0 && !slices.ContainsFunc(assigned, func(e ast.Expr) bool { return !isTest(c.TypesInfo.TypeOf(e)) })
}

// failedBy returns the variable, among those that match, through which a call may fail a test.
func (c *checker) failedBy(call *ast.CallExpr, match func(*types.Var) bool, within []*types.Var) *types.Var {
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && slices.Contains(verdicts, method.Sel.Name) {
		for _, v := range append(c.implicitFields(method), c.variable(method.X)) {
			if v != nil && match(v) {
				return v
			}
		}
	}
	callee, ok := typeutil.Callee(c.TypesInfo, call).(*types.Func)
	if !ok {
		return nil
	}
	params := callee.Origin().Signature().Params()
	for i, arg := range call.Args[:min(len(call.Args), params.Len())] {
		if v := c.variable(arg); v != nil && match(v) && c.mayFail(callee, params.At(i), within) {
			return v
		}
	}
	return nil
}

// mayFail reports whether a function may fail the test that it is given as param.
func (c *checker) mayFail(fn *types.Func, param *types.Var, within []*types.Var) bool {
	decl := c.declaration(fn)
	if decl == nil {
		return slices.ContainsFunc(methodsOf(param.Type()), func(m *types.Func) bool { return slices.Contains(verdicts, m.Name()) })
	}
	if slices.Contains(within, param) {
		return false
	}
	for n := range ast.Preorder(decl) {
		if call, ok := n.(*ast.CallExpr); ok && c.failedBy(call, func(v *types.Var) bool { return v == param }, append(within, param)) != nil {
			return true
		}
	}
	return false
}
