package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// statements puts a point before each statement of a list that needs one.
func (f *file) statements(list []ast.Stmt) {
	for _, s := range list {
		at := s.Pos()
		for {
			labeled, ok := s.(*ast.LabeledStmt)
			if !ok {
				break
			}
			// A goto must reach the point, but a break needs its label in place.
			switch s = labeled.Stmt; s.(type) {
			case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			default:
				at = s.Pos()
			}
		}
		f.listed[s] = true
		first := len(f.edits)
		if helper := f.statement(s); helper != "" {
			offset := f.lines.Offset(at)
			f.edits = slices.Insert(f.edits, first, edit{offset, offset, f.call(helper, s.Pos()) + "); "})
		}
	}
}

// statement edits s, but not its blocks, and names the helper that must precede it.
func (f *file) statement(s ast.Stmt) (helper string) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return f.assignment(assignment{s, s.Lhs, s.Rhs, s.Tok, s.TokPos})
	case *ast.IncDecStmt:
		return f.assignment(assignment{s, []ast.Expr{s.X}, nil, s.Tok, s.TokPos})
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); f.countsCoverage(s) || ok && f.unlocks(call) {
			return ""
		}
		return f.expression(s)
	case *ast.ReturnStmt, *ast.DeclStmt:
		return f.expression(s)
	case *ast.SendStmt:
		f.apply(f.inner(f.operations(s), true))
		return "point"
	case *ast.GoStmt, *ast.SelectStmt:
		return "point"
	case *ast.DeferStmt:
		if !f.unlocks(s.Call) && slices.ContainsFunc(f.callOperations(s.Call), operation.visible) {
			f.insert(s.End(), "; defer "+f.call("point", s.Pos())+")")
		}
		return pointFor(slices.DeleteFunc(f.operations(s), func(o operation) bool { return o.node == s.Call || f.unlocks(s.Call) }))
	case *ast.IfStmt:
		helper = f.statement(s.Init)
		f.condition(s.Cond)
		if next, ok := s.Else.(*ast.IfStmt); ok && f.statement(next) != "" {
			f.insert(next.Pos(), "{ "+f.call("point", next.Pos())+"); ")
			f.insert(next.End(), " }")
		}
	case *ast.ForStmt:
		helper = f.statement(s.Init)
		f.condition(s.Cond)
		if f.statement(s.Post) != "" {
			f.endWithPoint(s.Body, s.Post.Pos())
		}
	case *ast.RangeStmt:
		return f.rangeLoop(s)
	case *ast.SwitchStmt:
		helper = f.statement(s.Init) + f.expression(s.Tag)
		for _, clause := range s.Body.List {
			for _, e := range clause.(*ast.CaseClause).List {
				if s.Tag == nil {
					f.condition(e)
				} else {
					helper += f.expression(e)
				}
			}
		}
		return pointIf(helper != "")
	case *ast.TypeSwitchStmt:
		return pointIf(f.statement(s.Init)+f.expression(s.Assign) != "")
	}
	return helper
}

// endWithPoint replaces the brace, so as to follow the edits to a statement that touches it.
func (f *file) endWithPoint(body *ast.BlockStmt, site token.Pos) {
	f.replace(body.Rbrace, body.End(), "; "+f.call("point", site)+") }")
}

func pointIf(needed bool) string {
	if needed {
		return "point"
	}
	return ""
}

func pointFor(ops []operation) string { return pointIf(slices.ContainsFunc(ops, operation.visible)) }

// countsCoverage recognises the statements that -cover adds, which must not
// change the schedule.
func (f *file) countsCoverage(s ast.Stmt) bool {
	text := f.source(s)
	return strings.HasPrefix(text, "goCover_") || strings.HasPrefix(text, "_cover_atomic_.")
}

func (f *file) expression(n ast.Node) (helper string) {
	ops := f.operations(n)
	f.apply(f.inner(ops, false))
	return pointFor(ops)
}

// condition puts a point before each evaluation of cond and of the operands of its
// && and ||. The comparison yields an untyped bool, which suits any type of cond.
func (f *file) condition(cond ast.Expr) {
	if cond == nil {
		return
	}
	if e, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok && (e.Op == token.LAND || e.Op == token.LOR) {
		f.condition(e.X)
		f.condition(e.Y)
		return
	}
	if ops := f.operations(cond); pointFor(ops) != "" {
		f.apply(append(f.inner(ops, false), around(cond, f.call("point", cond.Pos())+") == 0 && ", "")))
	}
}

func (f *file) rangeLoop(s *ast.RangeStmt) (helper string) {
	ops := f.operations(s.X)
	switch {
	case is[*types.Map](f.facts, s.X):
		ops = append(ops, operation{kind: mapRead, node: s.X, operand: s.X})
	case is[*types.Chan](f.facts, s.X):
		ops = append(ops, operation{kind: access, node: s.X})
	}
	f.apply(f.inner(ops, false))
	// The next turn reads the channel or the element.
	if is[*types.Chan](f.facts, s.X) || s.Value != nil && pointFor(ops) != "" {
		f.endWithPoint(s.Body, s.Pos())
	}
	return pointFor(ops)
}
