package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// pure lists packages whose functions, given no shared argument, touch nothing shared.
var pure = strings.Fields("cmp errors fmt math math/bits strconv strings unicode unicode/utf8")

// facts answers questions about a file's expressions.
type facts struct {
	pkg     *types.Package
	info    *types.Info
	exposed map[types.Object]bool // locals that another goroutine may see change
	tries   bool                  // whether the package calls TryLock or TryRLock
}

func newFacts(pkg *types.Package, info *types.Info, syntax *ast.File, tries bool) facts {
	f := facts{pkg, info, map[types.Object]bool{}, tries}
	assigned, captured := map[types.Object]bool{}, map[types.Object]bool{}
	ast.PreorderStack(syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				assigned[f.root(target)] = true
			}
		case *ast.IncDecStmt:
			assigned[f.root(n.X)] = true
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				f.exposed[f.root(n.X)] = true
			}
		case *ast.SelectorExpr:
			if f.takesAddress(n) {
				f.exposed[f.root(n.X)] = true
			}
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok && slices.ContainsFunc(stack, func(outer ast.Node) bool {
				_, isClosure := outer.(*ast.FuncLit)
				return isClosure && v.Pos() < outer.Pos()
			}) {
				captured[v] = true
			}
		}
		return true
	})
	for v := range captured {
		f.exposed[v] = f.exposed[v] || assigned[v]
	}
	return f
}

// takesAddress reports whether x.m stands for (&x).m.
func (f facts) takesAddress(e *ast.SelectorExpr) bool {
	s := f.info.Selections[e]
	if s == nil || s.Kind() != types.MethodVal || is[*types.Pointer](f, e.X) {
		return false
	}
	_, wantsPointer := s.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
	return wantsPointer
}

// root returns the variable of which e is a part, or nil if e is behind a pointer.
func (f facts) root(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.info.Uses[e]
	case *ast.SelectorExpr:
		if s := f.info.Selections[e]; s == nil {
			return f.info.Uses[e.Sel]
		} else if !s.Indirect() {
			return f.root(e.X)
		}
	case *ast.IndexExpr:
		if is[*types.Array](f, e.X) {
			return f.root(e.X)
		}
	}
	return nil
}

// is reports whether the type of e is a T underneath, whatever its type arguments.
func is[T types.Type](f facts, e ast.Expr) bool {
	t := f.info.Types[e].Type
	if t == nil {
		return false
	}
	all := []types.Type{t.Underlying()}
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		all = terms(t)
	}
	return len(all) > 0 && !slices.ContainsFunc(all, func(t types.Type) bool {
		_, ok := t.(T)
		return !ok
	})
}

// terms lists the underlying types that a constraint names.
func terms(constraint types.Type) (all []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			all = append(all, terms(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			all = append(all, terms(term.Type())...)
		}
	default:
		all = append(all, t)
	}
	return all
}

// shared reports whether e names memory that another goroutine may reach.
func (f facts) shared(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := f.info.Uses[e].(*types.Var)
		return ok && (v.Kind() == types.PackageVar || f.exposed[v])
	case *ast.SelectorExpr:
		s := f.info.Selections[e]
		if s == nil {
			return f.shared(e.Sel)
		}
		return s.Kind() == types.FieldVal && (s.Indirect() || f.shared(e.X))
	case *ast.IndexExpr:
		if is[*types.Array](f, e.X) {
			return f.shared(e.X)
		}
		return !is[*types.Basic](f, e.X) && !is[*types.Signature](f, e.X)
	case *ast.StarExpr:
		return true
	}
	return false
}

// callee returns the function or builtin that a call names, if it names one.
func (f facts) callee(call *ast.CallExpr) types.Object {
	for fun := call.Fun; ; {
		switch e := ast.Unparen(fun).(type) {
		case *ast.Ident:
			return f.info.Uses[e]
		case *ast.SelectorExpr:
			return f.info.Uses[e.Sel]
		case *ast.IndexExpr:
			fun = e.X
		case *ast.IndexListExpr:
			fun = e.X
		default:
			return nil
		}
	}
}

// opaque reports whether a call may touch shared state with no point of its own.
func (f facts) opaque(call *ast.CallExpr) bool {
	if _, isClosure := ast.Unparen(call.Fun).(*ast.FuncLit); isClosure {
		return false
	}
	fn, ok := f.callee(call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return true
	}
	if receiver := fn.Signature().Recv(); receiver != nil {
		return fn.Pkg() != f.pkg || types.IsInterface(receiver.Type())
	}
	return fn.Pkg() != f.pkg && !slices.Contains(pure, fn.Pkg().Path())
}

// unlocks reports whether a call releases a lock. A switch just before that shows
// nothing that a switch at the next point does not, except to TryLock.
func (f facts) unlocks(call *ast.CallExpr) bool {
	fn, ok := f.callee(call).(*types.Func)
	return ok && !f.tries && fn.Pkg() != nil && fn.Pkg().Path() == "sync" && strings.HasSuffix(fn.Name(), "Unlock")
}

func triesLocks(info *types.Info) bool {
	for e := range info.Selections {
		if e.Sel.Name == "TryLock" || e.Sel.Name == "TryRLock" {
			return true
		}
	}
	return false
}

// typed reports whether e is one value whose type does not depend on its context,
// so that it may pass through a generic function.
func (f facts) typed(e ast.Expr) bool {
	tv := f.info.Types[e]
	if !tv.IsValue() || tv.Value != nil || tv.IsNil() || is[*types.Tuple](f, e) {
		return false
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.typed(e.X)
	case *ast.UnaryExpr:
		return e.Op == token.AND || f.typed(e.X)
	case *ast.BinaryExpr:
		switch e.Op {
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			return false
		case token.SHL, token.SHR:
			return f.typed(e.X)
		}
		return f.typed(e.X) || f.typed(e.Y)
	case *ast.CallExpr:
		// A uintptr may stand for a pointer, which must not wait in that form.
		callee := f.callee(e)
		atomic := callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "sync/atomic"
		return atomic || tv.Type != types.Typ[types.Uintptr]
	}
	return !is[*types.Signature](f, e) || f.shared(e)
}
