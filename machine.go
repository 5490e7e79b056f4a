package hegel

import (
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/bubble"
	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/model"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tb"
	"github.com/hegel/hegel/internal/values"
)

// A machine is what the user passed to an entry point, as far as it can be read without options.
type machine struct {
	name string
	*discovery
	prototype reflect.Value
	factory   *registry.Method
	problems  problems
}

// A discovery is what reflection finds on one type.
type discovery struct {
	registry   *registry.Registry
	problems   problems
	concurrent problems                   // that it has only with several workers
	draft      func() *instance.Blueprint // with no generators yet
	// plain is the blueprint of runs that have no Use.
	plain func() (*instance.Blueprint, []string)
}

func newDiscovery(reg *registry.Registry, found discover.Problems) *discovery {
	d := &discovery{registry: reg, draft: sync.OnceValue(func() *instance.Blueprint { return instance.NewBlueprint(reg) })}
	d.plain = sync.OnceValues(func() (*instance.Blueprint, []string) { return d.draft().Using(nil) })
	d.problems.include(found)
	return d
}

var discoveries sync.Map // by reflect.Type

func discoveryOf(t reflect.Type, use []values.Override) *discovery {
	known, ok := discoveries.Load(t)
	if !ok {
		known, _ = discoveries.LoadOrStore(t, discoverMachine(t, nil))
	}
	d := known.(*discovery)
	if len(use) > 0 && d.registry.Sut != nil && d.registry.Model == nil {
		return discoverMachine(t, use) // Use decides which of the system's methods can be called
	}
	return d
}

// An argument is what the type of an entry point's argument says.
type argument struct {
	machine  discover.Type
	factory  *discover.Method
	problems discover.Problems
}

var arguments sync.Map // by discover.Type

func argumentOf(t discover.Type) *argument {
	known, ok := arguments.Load(t)
	if !ok {
		a := new(argument)
		a.machine, a.factory, a.problems = discover.Argument(t)
		known, _ = arguments.LoadOrStore(t, a)
	}
	return known.(*argument)
}

// A reader makes sense of an entry point's argument.
type reader func(*settings) machine

func stateful(user any) reader {
	return func(s *settings) machine {
		m := machine{name: "the machine"}
		v := reflect.ValueOf(user)
		a := argumentOf(typeOfValue(v))
		m.problems.include(a.problems)
		if a.machine == nil {
			return m
		}
		if a.factory != nil {
			m.factory = bindFunc(v, a.factory)
		} else {
			m.prototype = v
		}
		m.discovery = discoveryOf(unwrap(a.machine), s.use)
		m.name = m.registry.Name
		return m
	}
}

func stateless(property any) reader {
	return func(s *settings) machine {
		m := machine{name: "the property", prototype: reflect.ValueOf(&struct{}{})}
		v := reflect.ValueOf(property)
		fn, found := discover.Property(typeOfValue(v))
		m.problems.include(found)
		if fn != nil {
			m.discovery = discoverProperty(v, fn)
		}
		s.steps = 1
		return m
	}
}

// subject joins a machine to its settings, or says all that is wrong with either.
func (m machine) subject(s *settings, t testing.TB) (*instance.Subject, error) {
	all := slices.Concat(s.problems, m.problems)
	if m.discovery == nil {
		return nil, &UsageError{m.name, all}
	}
	blueprint, found := m.blueprint(s.use)
	all = slices.Concat(all, m.discovery.problems, found)
	subject := &instance.Subject{
		Blueprint: blueprint,
		Config:    m.config(s),
		Host:      &tb.Host{Test: t, Name: m.name, Parallel: s.parallel > 1, Counting: s.verbose},
	}
	if t != nil {
		subject.Host.Name = t.Name()
	}
	if m.factory != nil {
		subject.Factory, found = blueprint.NewFactory(m.factory)
		all = append(all, found...)
	} else {
		subject.Factory = instance.CopyFactory(m.prototype)
		subject.Doubtful = m.inspectPrototype(blueprint, &all)
	}
	several := s.concurrent && s.maxWorkers > 1
	if several {
		all = append(all, m.concurrent...)
	}
	if len(all) > 0 {
		return nil, &UsageError{m.name, all}
	}
	if m.registry.Model != nil {
		subject.NewOracle = model.New
	} else if m.registry.Sut != nil && several {
		subject.NewOracle = model.NewSelf
	}
	return subject, nil
}

func (m machine) blueprint(use []values.Override) (*instance.Blueprint, []string) {
	if len(use) == 0 {
		return m.plain()
	}
	return m.draft().Using(use)
}

// inspectPrototype reports what cannot be copied, and whether copies may differ from it all the same.
func (m machine) inspectPrototype(b *instance.Blueprint, all *problems) (doubtful bool) {
	found := b.Copier.Inspect(m.prototype, m.name)
	for _, f := range found.Unsafe {
		all.add("%s is %s, which cannot be copied for each case; build it in Setup or in a function that returns the machine, "+
			`or tag the field hegel:"shared" if all cases may use the same one`, f.Path, f.What)
	}
	return found.HoldsPointers
}

func (m machine) config(s *settings) engine.Config {
	c := engine.Config{
		Steps: s.steps, Concurrent: s.concurrent, MinWorkers: s.minWorkers, MaxWorkers: s.maxWorkers,
		Brief:   !s.stepsGiven,
		Timeout: s.timeout, Deadline: s.beforeDeadline(16, 5*time.Second),
		Rules: make([]engine.Rule, len(m.registry.Rules)),
	}
	if s.virtualTime {
		c.Bubble = bubble.Go
	}
	var groups []string
	for i, rule := range m.registry.Rules {
		if !slices.Contains(groups, rule.Group) {
			groups = append(groups, rule.Group)
		}
		c.Rules[i] = engine.Rule{
			Group: slices.Index(groups, rule.Group), Weight: rule.Weight, Extra: extraCalls(rule), Blocks: rule.Spec.Ready != nil,
			Guarded: rule.Spec.Pre != nil || rule.Spec.Ready != nil, Relied: rule.Spec.Step != nil || rule.Spec.Post != nil,
		}
	}
	for _, inv := range m.registry.Invariants {
		c.Invariants = append(c.Invariants, engine.Invariant{Always: inv.Always})
	}
	return c
}

// extraCalls favours a rule that takes or draws arguments, as it has many things to try,
// and one that returns results, which may show a fault.
func extraCalls(rule *registry.Rule) int {
	return 1 + 2*min(len(rule.Params)+len(rule.Given), 1) + min(len(rule.Results), 1)
}
