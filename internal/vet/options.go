package vet

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"time"

	"github.com/hegel/hegel/engine"
)

// counts gives the options that take a count, and the largest that each allows.
var counts = map[string]int64{
	"Steps": 1_000_000, "Cases": math.MaxInt64, "Parallel": 1024,
	"MinConcurrency": engine.MaxWorkers, "MaxConcurrency": engine.MaxWorkers,
}

// options are what the source shows of one run's options.
type options struct {
	open       bool // some are not in sight, and may be anything
	use        []types.Type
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
	switch limit, counted := counts[fn.Name()]; {
	case counted && n < 1:
		c.report(call.Pos(), "%s(%d) is out of range; it must be at least 1", fn.Name(), n)
	case counted && n > limit:
		c.report(call.Pos(), "%s(%d) is out of range; it must be at most %d", fn.Name(), n, limit)
	case (fn.Name() == "Budget" || fn.Name() == "Timeout") && n <= 0:
		c.report(call.Pos(), "%s(%v) is out of range; it must be above 0", fn.Name(), time.Duration(n))
	}
}

func (c *checker) readOptions(args []ast.Expr) (o options) {
	var minWorkers int64
	for _, arg := range args {
		call, fn := c.hegelFunc(arg)
		if fn == nil {
			if c.TypesInfo.Types[arg].IsNil() {
				c.report(arg.Pos(), "an option is nil; leave it out")
			}
			o.open = true
			continue
		}
		switch n, _ := c.constantArgument(call); fn.Name() {
		case "Use":
			generator := c.TypesInfo.TypeOf(call.Fun).(*types.Signature).Params().At(0).Type()
			o.use = append(o.use, types.Unalias(generator).(*types.Named).TypeArgs().At(0))
		case "MinConcurrency":
			minWorkers = n
		case "MaxConcurrency":
			o.maxWorkers = cmp.Or(n, -1)
		}
	}
	if !o.open && o.maxWorkers > 0 && minWorkers > o.maxWorkers {
		c.report(args[0].Pos(), "MinConcurrency(%d) is above MaxConcurrency(%d); lower the one or raise the other", minWorkers, o.maxWorkers)
	}
	return o
}
