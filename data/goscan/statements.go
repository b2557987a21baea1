package main

// Walks statements, each once, and into the project's functions that they call.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// A function is a declared one or a literal.
type function struct {
	*source
	signature *ast.FuncType
	receiver  *ast.FieldList
	body      *ast.BlockStmt
	key       token.Pos // of its node
	drives    bool      // a literal that stands in a driver
}

// A frame is one call of a function. A driver is the benchmark's own code, as opposed to what it measures.
type frame struct {
	*function
	isDriver bool
	depth    int // in calls from the nearest driver
	results  []value
	deferred []*ast.CallExpr
}

// A state is where the walk stands. It is saved and restored around whatever nests.
type state struct {
	*frame
	bench    *benchmark
	loop     *loop     // the measured loop around this point, or nil
	at       token.Pos // the statement of the nearest driver
	branches int       // conditions that this point depends on, within that loop or else the benchmark
	trips    float64   // how often it runs there, as far as is known
	repeated bool      // it is in a loop that is not the measured one
	parallel *parallelBody
}

type walker struct {
	*graph
	state
	name          string
	benchmarks    []*benchmark
	variables     map[types.Object]value
	active        map[*ast.BlockStmt]bool
	timed         *node          // its edges lead to what the measured loops run
	presorted     map[place]bool // before the loop
	readElsewhere map[place]bool // buffers that other code may empty
	setsOwnTime   bool
	usesRandom    bool
	steps         int
	callEnds      int // the step at which the present call from a driver is followed no further
}

func (w *walker) walkBenchmark(code *function, pattern string, at token.Pos) {
	outer := w.state
	b := &benchmark{pattern: pattern, at: at, timing: &timing{}}
	w.benchmarks = append(w.benchmarks, b)
	w.state = state{frame: &frame{}, bench: b, at: at, trips: 1}
	if b.escapes = !w.mayEnter(code, true); !b.escapes {
		w.enter(code, nil, []value{{role: testingB, bench: b}})
	}
	w.state = outer
}

// report notes a problem, unless its code is not timed.
func (w *walker) report(kind, subject string) {
	if w.bench.timer != stopped {
		w.bench.findings = append(w.bench.findings, finding{kind, w.at, subject})
	}
}

// spend accounts for work that takes at least so many nanoseconds.
func (w *walker) spend(cost float64) {
	b := w.bench
	switch cost *= w.trips; {
	case b.timer == stopped:
	case w.loop != nil:
		w.loop.cost += cost
	case b.timer == running && w.branches == 0 && b.loops == 0:
		if b.setup += cost; cost > b.costly {
			b.costly, b.costlyAt = cost, w.at
		}
	}
}

// spendUnknown accounts for work that may take any time.
func (w *walker) spendUnknown(least float64) {
	w.spend(least)
	if w.bench.timer != stopped && w.loop != nil {
		w.loop.mayBeSlow = true
	} else if w.bench.timer != stopped {
		w.bench.timedWork = true
	}
}

// block tells whether the statements always jump away.
func (w *walker) block(statements []ast.Stmt) bool {
	for _, statement := range statements {
		if w.statement(statement) {
			return true
		}
	}
	return false
}

func (w *walker) statement(statement ast.Stmt) (jumps bool) {
	if w.steps++; statement != nil && w.isDriver {
		w.at = statement.Pos()
		w.noteTimed(statement)
	}
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return w.block(s.List)
	case *ast.LabeledStmt:
		return w.statement(s.Stmt)
	case *ast.ExprStmt:
		w.checkUnused(s.X)
		w.evaluate(s.X)
		return w.givesUp(s)
	case *ast.AssignStmt:
		w.assignment(s.Lhs, s.Rhs, s.Tok)
	case *ast.DeclStmt:
		w.declaration(s.Decl.(*ast.GenDecl))
	case *ast.IncDecStmt:
		w.affect(touched, w.evaluate(s.X))
		w.spend(1)
	case *ast.SendStmt:
		w.handOver(w.evaluate(s.Chan), w.evaluate(s.Value))
		w.spendUnknown(callCost)
	case *ast.GoStmt:
		setup := w.bench.setup // another goroutine's time is not the benchmark's
		w.evaluate(s.Call)
		w.bench.setup = setup
		w.spendUnknown(callCost)
	case *ast.DeferStmt:
		w.deferred = append(w.deferred, s.Call)
	case *ast.ReturnStmt:
		for i, result := range s.Results {
			if v := w.evaluate(result); i == 0 {
				w.results = append(w.results, v)
			}
		}
		return true
	case *ast.BranchStmt:
		return s.Tok != token.FALLTHROUGH
	case *ast.IfStmt:
		return w.ifStatement(s)
	case *ast.SwitchStmt:
		w.statement(s.Init)
		w.evaluate(s.Tag)
		w.alternatives(s.Body.List...)
	case *ast.TypeSwitchStmt:
		w.statement(s.Init)
		w.statement(s.Assign)
		w.alternatives(s.Body.List...)
	case *ast.SelectStmt:
		w.spendUnknown(callCost)
		w.alternatives(s.Body.List...)
	case *ast.CaseClause:
		w.evaluateAll(s.List)
		return w.block(s.Body)
	case *ast.CommClause:
		w.statement(s.Comm)
		return w.block(s.Body)
	case *ast.ForStmt:
		w.walkLoop(s, s.Body, w.forHeader(s))
	case *ast.RangeStmt:
		w.walkLoop(s, s.Body, w.rangeHeader(s))
	}
	return false
}

func (w *walker) declaration(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && declaration.Tok == token.VAR {
			var names []ast.Expr
			for _, name := range spec.Names {
				names = append(names, name)
			}
			w.assignment(names, spec.Values, token.DEFINE)
		}
	}
}

func (w *walker) ifStatement(s *ast.IfStmt) (jumps bool) {
	w.statement(s.Init)
	if known := w.evaluate(s.Cond).constant; known != nil && known.Kind() == constant.Bool {
		if constant.BoolVal(known) {
			return w.statement(s.Body)
		}
		return w.statement(s.Else)
	}
	// Errors are taken not to happen.
	if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && isError(w.info.TypeOf(test.X)) {
		return w.statement(s.Else)
	}
	w.alternatives(s.Body, s.Else)
	return false
}

// alternatives walks statements of which any one may run. Once one may jump away, all that follows depends on it.
func (w *walker) alternatives(statements ...ast.Stmt) {
	b, branches, at := w.bench, w.branches, w.at
	before, after, mayJump := b.timer, b.timer, false
	for _, statement := range statements {
		b.timer, w.branches = before, branches+1
		jumps := w.statement(statement)
		if b.timer != before {
			after = eitherWay
		}
		mayJump = mayJump || jumps && !w.givesUp(statement) || w.branches > branches+1
	}
	if b.timer, w.branches, w.at = after, branches, at; mayJump {
		w.branches++
	}
}

// givesUp tells whether a statement ends the benchmark.
func (w *walker) givesUp(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return len(s.List) > 0 && w.givesUp(s.List[len(s.List)-1])
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok && w.nameOf(call.Fun) != nil {
			return among(w.nameOf(call.Fun).Name, "panic Fatal Fatalf FailNow Skip Skipf SkipNow")
		}
	}
	return false
}

func (w *walker) assignment(targets, sources []ast.Expr, operator token.Token) {
	if len(targets) == len(sources) {
		for i := range targets {
			w.checkAssigned(targets[i], sources[i])
		}
	} else if len(sources) == 1 && w.areUnread(targets...) {
		w.checkUnused(sources[0])
	}
	if len(targets) == 1 && len(sources) == 1 && linksTo(sources[0], targets[0]) {
		w.grow(w.evaluate(targets[0]))
		w.spendUnknown(callCost)
		return
	}
	values := append(w.evaluateAll(sources), make([]value, len(targets))...)
	for i, target := range targets {
		if operator == token.ADD_ASSIGN && isString(w.info.TypeOf(target)) {
			values[i] = w.evaluate(target)
			values[i].extended, values[i].constant = true, nil
		} else if operator != token.ASSIGN && operator != token.DEFINE {
			values[i] = value{}
		}
		w.assign(unparenthesized(target), values[i])
	}
	w.spend(1)
}

// linksTo tells whether an expression is a new node that holds `head`, as in head = &node{next: head}.
func linksTo(expression, head ast.Expr) bool {
	address, _ := expression.(*ast.UnaryExpr)
	if address == nil {
		return false
	}
	literal, _ := address.X.(*ast.CompositeLit)
	for i := 0; literal != nil && i < len(literal.Elts); i++ {
		field := literal.Elts[i]
		if pair, ok := field.(*ast.KeyValueExpr); ok {
			field = pair.Value
		}
		if types.ExprString(field) == types.ExprString(head) {
			return true
		}
	}
	return false
}

func (w *walker) assign(target ast.Expr, v value) {
	name, isName := target.(*ast.Ident)
	if isName && (name.Name == "_" || w.info.Defs[name] != nil) {
		w.define(w.info.Defs[name], v)
		return
	}
	if field, ok := target.(*ast.SelectorExpr); ok && field.Sel.Name == "N" && isTesting(w.info.TypeOf(field.X), "B") {
		if w.branches == 0 { // a cap does no harm
			w.bench.lasting = append(w.bench.lasting, finding{kind: "sets_n", at: w.at})
		}
		return
	}
	if element, ok := target.(*ast.IndexExpr); ok {
		w.assignElement(element, v)
		return
	}
	old := w.evaluate(target)
	// An append to a parameter leaves the caller's slice as it is.
	isOwn := !isName || w.loop == nil || w.variables[w.info.Uses[name]].bornIn != w.loop || old.place.root == w.info.Uses[name]
	if v.extended && v.place == old.place && isOwn {
		w.grow(old)
		return
	}
	if isOwn {
		w.affect(touched, old)
	}
	if !isName {
		w.handOver(v)
	} else if variable := w.info.Uses[name]; variable != nil {
		if old = w.variables[variable]; old.branches != w.branches {
			w.handOver(v)
			v = value{}
		}
		v.constant, v.bornIn, v.branches = nil, old.bornIn, old.branches
		w.variables[variable] = v
	}
}

func (w *walker) assignElement(element *ast.IndexExpr, v value) {
	container, key := w.evaluate(element.X), w.evaluate(element.Index)
	w.handOver(v)
	if _, isMap := underlying(w.info.TypeOf(element.X)).(*types.Map); !isMap {
		w.affect(written, container)
	} else if w.spendUnknown(mapCost); key.role == index || key.role == distinct {
		w.grow(container)
	} else {
		w.affect(written, container)
	}
}

func (w *walker) define(variable types.Object, v value) {
	if variable == nil {
		return
	}
	if w.usesOf(variable).changes > 0 {
		v.constant = nil
	}
	if !v.extended && !isShared(variable.Type()) && !isString(variable.Type()) {
		v.place = place{}
	}
	v.bornIn, v.branches = w.loop, w.branches
	w.variables[variable] = v
}

// A usage is how often a variable is read, and changed after its declaration, in all its file.
type usage struct{ reads, changes int }

func (s *source) usesOf(variable types.Object) usage {
	if s.usages == nil {
		s.countUsages()
	}
	return s.usages[variable]
}

func (s *source) countUsages() {
	s.usages = map[types.Object]usage{}
	add := func(expression ast.Expr, reads, changes int) {
		if name, ok := expression.(*ast.Ident); ok && s.info.Uses[name] != nil {
			old := s.usages[s.info.Uses[name]]
			s.usages[s.info.Uses[name]] = usage{old.reads + reads, old.changes + changes}
		}
	}
	ast.Inspect(s.file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			add(n, 1, 0)
		case *ast.IncDecStmt:
			add(n.X, -1, 1)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				add(n.X, 0, 1)
			}
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if add(target, -1, 1); isBlank(target) && len(n.Lhs) == len(n.Rhs) {
					add(n.Rhs[i], -1, 0)
				}
			}
		}
		return true
	})
}
