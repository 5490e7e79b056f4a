package vet

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/hegel/hegel/internal/bounds"
	"github.com/hegel/hegel/internal/discover"
)

// options are what the source shows of one run's options.
type options struct {
	open       bool // some are not in sight, and may be anything
	use        []discover.Type
	maxWorkers int64 // 0 for the default, -1 if it is no constant
}

func (o options) severalWorkers() bool { return !o.open && (o.maxWorkers == 0 || o.maxWorkers > 1) }

// constantArgument returns a call's only argument, if that is a constant integer.
func (c *checker) constantArgument(call *ast.CallExpr) (n int64, ok bool) {
	if len(call.Args) == 1 {
		if v := c.TypesInfo.Types[call.Args[0]].Value; v != nil && v.Kind() == constant.Int {
			return constant.Int64Val(v)
		}
	}
	return 0, false
}

func (c *checker) checkOption(call *ast.CallExpr) {
	_, fn := c.hegelFunc(call)
	n, known := c.constantArgument(call)
	if fn == nil || !known {
		return
	}
	if err := bounds.Check(fn.Name(), n); err != nil {
		c.report(call.Pos(), "%v", err)
	}
}

func (c *checker) readOptions(args []ast.Expr) (o options) {
	var minWorkers int64
	for _, arg := range args {
		call, fn := c.hegelFunc(arg)
		if fn == nil {
			if c.TypesInfo.Types[arg].IsNil() {
				c.report(arg.Pos(), "%v", bounds.ErrNil)
			}
			o.open = true
			continue
		}
		switch n, _ := c.constantArgument(call); fn.Name() {
		case "Use":
			generator := c.TypesInfo.TypeOf(call.Fun).(*types.Signature).Params().At(0).Type()
			o.use = append(o.use, c.wrap(types.Unalias(generator).(*types.Named).TypeArgs().At(0)))
		case "MinConcurrency":
			minWorkers = n
		case "MaxConcurrency":
			o.maxWorkers = cmp.Or(n, -1)
		}
	}
	if err := bounds.Workers(minWorkers, o.maxWorkers); err != nil && !o.open && o.maxWorkers > 0 {
		c.report(args[0].Pos(), "%v", err)
	}
	return o
}
