package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/hegel/hegel/internal/discover"
)

// checkLostWrites reports a method that changes its copy of the receiver, and then drops it.
func (c *checker) checkLostWrites(decl *ast.FuncDecl) {
	receiver := c.receiverOf(decl)
	if receiver == nil || isPointer(receiver.Type()) {
		return
	}
	write := c.firstWrite(decl, map[*ast.FuncDecl]bool{})
	if write != nil && !c.keepsCopy(decl.Body, receiver, write) {
		c.report(write.Pos(), "%s changes %s in a copy of its receiver, so the change is lost; make the receiver *%s",
			decl.Name.Name, types.ExprString(write), typeName(receiver.Type()))
	}
}

func (c *checker) receiverOf(decl *ast.FuncDecl) *types.Var {
	if decl == nil || decl.Recv == nil || len(decl.Recv.List[0].Names) == 0 {
		return nil
	}
	return c.variable(decl.Recv.List[0].Names[0])
}

// firstWrite returns the first part of its receiver's own memory that a method changes, or nil.
func (c *checker) firstWrite(decl *ast.FuncDecl, seen map[*ast.FuncDecl]bool) ast.Expr {
	receiver := c.receiverOf(decl)
	if receiver == nil || seen[decl] {
		return nil
	}
	seen[decl] = true
	for n := range ast.Preorder(decl.Body) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Lhs, func(e ast.Expr) bool { return c.liesIn(receiver, e) }); i >= 0 {
				return n.Lhs[i]
			}
		case *ast.IncDecStmt:
			if c.liesIn(receiver, n.X) {
				return n.X
			}
		case *ast.SelectorExpr:
			if fn, ok := c.object(n).(*types.Func); ok && c.selectsIn(receiver, n) && c.changesReceiver(fn, seen) {
				return n.X
			}
		}
	}
	return nil
}

// changesReceiver is false for the methods of other packages, whose source is not in sight, but for a Pool's.
func (c *checker) changesReceiver(fn *types.Func, seen map[*ast.FuncDecl]bool) bool {
	t := fn.Signature().Recv().Type()
	if is(deref(t), discover.Module, "Pool") {
		return fn.Name() == "Add" || fn.Name() == "Take"
	}
	return isPointer(t) && c.firstWrite(c.declaration(fn), seen) != nil
}

// liesIn reports whether e is the receiver's value, or a part of it with no pointer between.
func (c *checker) liesIn(receiver *types.Var, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return c.variable(e) == receiver && !isPointer(receiver.Type())
	case *ast.StarExpr:
		return c.variable(e.X) == receiver
	case *ast.SelectorExpr:
		return c.selectsIn(receiver, e)
	case *ast.IndexExpr:
		_, isArray := c.TypesInfo.TypeOf(e.X).Underlying().(*types.Array)
		return isArray && c.liesIn(receiver, e.X)
	}
	return false
}

func (c *checker) selectsIn(receiver *types.Var, e *ast.SelectorExpr) bool {
	if slices.ContainsFunc(c.implicitFields(e), func(f *types.Var) bool { return isPointer(f.Type()) }) {
		return false
	}
	return c.variable(e.X) == receiver || c.liesIn(receiver, e.X) && !isPointer(c.TypesInfo.TypeOf(e.X))
}

// implicitFields returns the embedded fields through which a selector leads.
func (c *checker) implicitFields(e *ast.SelectorExpr) (fields []*types.Var) {
	if s := c.TypesInfo.Selections[e]; s != nil {
		t := s.Recv()
		for _, i := range s.Index()[:len(s.Index())-1] {
			fields = append(fields, structOf(t).Field(i).Origin())
			t = structOf(t).Field(i).Type()
		}
	}
	return fields
}

// keepsCopy reports whether the changed receiver is used as a whole, after the write or in a loop
// around it. Then the copy may well be meant as scratch space.
func (c *checker) keepsCopy(body *ast.BlockStmt, receiver *types.Var, write ast.Expr) (kept bool) {
	after := write.End()
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.AssignStmt:
			if n.Pos() <= write.Pos() && write.End() <= n.End() {
				if _, assigns := n.(*ast.AssignStmt); assigns {
					after = n.End()
				} else if c.variable(write) == receiver {
					kept = true
				}
			}
		case *ast.Ident:
			_, selected := stack[len(stack)-1].(*ast.SelectorExpr)
			kept = kept || c.variable(n) == receiver && n.Pos() >= after && !selected
		}
		return true
	})
	return kept
}
