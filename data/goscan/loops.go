package main

// The loop that a benchmark measures, and what its iterations do to one another.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A loop is one over b.N, b.Loop or pb.Next.
type loop struct {
	header
	cost      float64 // of one iteration's timed work, in nanoseconds; it errs low
	mayBeSlow bool    // that work has a part of unknown cost
	callsCode bool    // it calls the project, outside its test files
	hasEffect bool    // it makes a call that no compiler can drop
	restarts  bool    // it calls StartTimer
	pausedAt  token.Pos
	effects   []effect
	unused    []finding // results that the compiler may drop
}

// A header is what the first line of any loop says.
type header struct {
	bound     role
	steady    bool // it counts in ones, from a constant up to that bound or back
	keepsWork bool // it is over b.Loop, in which the compiler drops nothing
	trips     float64
	counter   types.Object
	draining  value // what it goes on with until that is empty
}

type change int

const (
	touched change = iota // in any way, which may undo the others
	written               // in an element
	grown
	sorted
	rewritten // where its elements call for it
	drained
	emptied // of some of a map's keys
)

type effect struct {
	change
	place   place
	at      token.Pos
	certain bool // it happens in every iteration
	timed   bool
}

// A preparation is the making of input, while the timer runs.
type preparation struct {
	at     token.Pos
	maker  string
	loop   *loop // that it is in; nil if it makes b.N inputs before the loop
	timing *timing
}

const (
	tinyWork     = 30  // nanoseconds, beside which stopping the timer dwarfs the work
	sizeableData = 100 // elements, from which making them counts as set-up
)

func (w *walker) forHeader(s *ast.ForStmt) (h header) {
	var start value
	if first, ok := s.Init.(*ast.AssignStmt); ok && len(first.Lhs) == len(first.Rhs) {
		w.statement(first)
		if name, ok := first.Lhs[0].(*ast.Ident); ok {
			h.counter = w.info.ObjectOf(name)
			start = w.variable(h.counter)
			start.constant = w.info.Types[first.Rhs[0]].Value
		}
	} else {
		w.statement(s.Init)
	}
	if call, ok := unparenthesized(s.Cond).(*ast.CallExpr); ok {
		h.bound = w.evaluate(call).role
		h.steady, h.keepsWork = true, w.nameOf(call.Fun) != nil && w.nameOf(call.Fun).Name == "Loop"
		return h
	}
	test, ok := unparenthesized(s.Cond).(*ast.BinaryExpr)
	if !ok {
		w.evaluate(s.Cond)
		return h
	}
	left, limit := w.evaluate(test.X), w.evaluate(test.Y)
	step, _ := s.Post.(*ast.IncDecStmt)
	name, _ := test.X.(*ast.Ident)
	counts := step != nil && name != nil && h.counter != nil && w.info.Uses[name] == h.counter
	switch {
	case counts && step.Tok == token.INC && test.Op != token.GTR:
		h.bound, h.trips = limit.role, limit.amount()-start.amount()
		h.steady = (start.constant != nil || limit.role == count && start.role == index) && w.usesOf(h.counter).changes == 1
	case counts && step.Tok == token.DEC && limit.constant != nil:
		h.bound, h.trips, h.steady = start.role, start.amount()-limit.amount(), w.usesOf(h.counter).changes == 1
	case left.role == count || limit.role == count:
		h.bound = count
	case limit.constant != nil && limit.amount() == 0 && (test.Op == token.GTR || test.Op == token.NEQ):
		h.draining = w.lengthOwner(test.X)
	}
	if !h.steady {
		h.trips = 0
	}
	return h
}

// lengthOwner gives x for len(x) or x.Len().
func (w *walker) lengthOwner(expression ast.Expr) value {
	if call, ok := expression.(*ast.CallExpr); ok && w.nameOf(call.Fun) != nil {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Len" {
			return w.evaluate(method.X)
		} else if w.nameOf(call.Fun).Name == "len" && len(call.Args) == 1 {
			// Cutting down a copy of a slice leaves the original as it is.
			name, isName := call.Args[0].(*ast.Ident)
			if !isName || w.variables[w.info.Uses[name]].bornIn != w.loop {
				return w.evaluate(call.Args[0])
			}
		}
	}
	return value{}
}

func (w *walker) rangeHeader(s *ast.RangeStmt) header {
	over := w.evaluate(s.X)
	if w.consume(over, ""); over.function != nil {
		w.handOver(over)
	}
	h := header{bound: over.role, steady: true, trips: over.amount()}
	for _, target := range []ast.Expr{s.Value, s.Key} {
		if name, ok := target.(*ast.Ident); ok {
			h.counter = w.info.ObjectOf(name)
			w.define(h.counter, value{})
		}
	}
	if _, isMap := underlying(w.info.TypeOf(s.X)).(*types.Map); isMap {
		h.counter = nil
	}
	return h
}

func (w *walker) walkLoop(whole ast.Stmt, body *ast.BlockStmt, h header) {
	outer := w.state
	if h.counter != nil {
		w.define(h.counter, value{})
	}
	if leavesEarly(body) && h.bound != count {
		h.trips, h.steady = 0, false
	}
	if h.bound == count && w.loop == nil {
		w.measuredLoop(whole, body, h)
	} else {
		w.otherLoop(body, h)
	}
	w.state = outer
}

func leavesEarly(body *ast.BlockStmt) (leaves bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		jump, isJump := n.(*ast.BranchStmt)
		_, isReturn := n.(*ast.ReturnStmt)
		_, isLiteral := n.(*ast.FuncLit)
		leaves = leaves || isReturn || isJump && jump.Tok != token.CONTINUE
		return !leaves && !isLiteral
	})
	return leaves
}

func (w *walker) otherLoop(body *ast.BlockStmt, h header) {
	l, at := w.loop, w.at
	if h.steady && !leavesEarly(body) {
		w.usedAsSize(value{role: h.bound})
	}
	if h.trips >= 1 {
		w.trips *= h.trips
	} else {
		w.spendUnknown(0)
	}
	w.spend(1)
	if w.repeated = true; l == nil {
		w.block(body.List)
		return
	}
	first, calledCode := len(l.effects), l.callsCode
	l.callsCode = false
	w.block(body.List)
	for i, e := range l.effects[first:] {
		if e.place.root != nil && e.place.overlaps(h.draining.place) {
			l.effects[first+i].change, l.effects[first+i].place = drained, h.draining.place
		} else if (e.change == written || e.change == grown) && e.timed && e.certain && w.isDriver && !l.callsCode &&
			w.trips >= sizeableData {
			w.markPrepared(e.place, &preparation{at: at, loop: l})
		}
	}
	l.callsCode = l.callsCode || calledCode
}

func (w *walker) markPrepared(p place, how *preparation) {
	if v, known := w.variables[p.root]; known && p.path == "" && v.bornIn == how.loop {
		v.prepared = how
		w.variables[p.root] = v
	}
}

// usedAsSize notes work that takes the longer, the greater a value is.
func (w *walker) usedAsSize(size value) {
	if w.loop == nil || !w.loop.steady || w.branches > 0 && w.isDriver {
		return
	}
	if size.role == count {
		w.report("n_as_size", "")
	} else if size.role == index {
		w.report("index_as_size", "")
	}
}

// consume notes that the benchmark's own code works on a value, which may be input that it has just made.
func (w *walker) consume(v value, callee string) {
	p := v.prepared
	if p == nil || p.loop == nil || p.loop != w.loop || w.repeated || !w.isDriver || w.bench.timer == stopped {
		return
	}
	// A name that ends with the maker's says that this is what it measures.
	if p.maker == "" || !strings.HasSuffix(w.lowerName(), strings.ToLower(p.maker)) {
		w.bench.findings = append(w.bench.findings, finding{"setup_in_loop", p.at, callee})
	}
}

func (w *walker) lowerName() string {
	return strings.ToLower(w.name + strings.TrimRight(w.bench.pattern, "/*"))
}

func (w *walker) measuredLoop(whole ast.Stmt, body *ast.BlockStmt, h header) {
	b, l := w.bench, &loop{header: h}
	isOwn := w.isDriver || w.isTestFile()
	if b.loops++; b.loops == 1 {
		b.timedWork = false
	}
	if w.repeated && b.erasedAt.IsValid() && isOwn && w.branches == 0 {
		b.lasting = append(b.lasting, finding{kind: "timer_reset", at: b.erasedAt})
	}
	w.checkPreparedBefore(whole)
	w.loop, w.branches, w.trips, w.repeated = l, 0, 1, false
	if h.counter != nil && h.steady {
		w.define(h.counter, value{role: index})
	}
	w.markCounters(body)
	wasDriver, at, startsTimed := w.isDriver, w.at, b.timer != stopped
	w.isDriver = isOwn
	endsAtOnce := w.block(body.List) && w.branches == 0 && leavesEarly(&ast.BlockStmt{List: body.List[len(body.List)-1:]})
	w.isDriver = wasDriver
	if endsAtOnce && isOwn {
		b.findings = append(b.findings, finding{kind: "no_loop", at: at})
	}
	if isTimed := l.cost > 0 || l.mayBeSlow || startsTimed && !l.pausedAt.IsValid(); isTimed && (b.timer != stopped || l.restarts) {
		b.timedWork = true
		if isOwn {
			w.concludeLoop(l)
		}
	}
	// What it has added to in each iteration now has b.N elements.
	for _, e := range l.effects {
		v, known := w.variables[e.place.root]
		if known && e.place.path == "" && (e.change == grown && e.certain && !l.mayUndo(e) || e.change == written && v.role == count) {
			v.role = count
			if w.variables[e.place.root] = v; e.timed && b.timer == running && isOwn && !l.callsCode {
				w.markPrepared(e.place, &preparation{at: at, timing: b.timing})
			}
		}
	}
}

// markCounters finds the variables that count iterations by themselves, as is usual with pb.Next.
func (w *walker) markCounters(body *ast.BlockStmt) {
	for _, statement := range body.List {
		if step, ok := statement.(*ast.IncDecStmt); ok && step.Tok == token.INC {
			if name, ok := step.X.(*ast.Ident); ok && w.usesOf(w.info.Uses[name]).changes == 1 {
				w.variables[w.info.Uses[name]] = value{role: index}
			}
		}
	}
}

func (w *walker) checkPreparedBefore(whole ast.Stmt) {
	ast.Inspect(whole, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && w.bench.timer == running {
			if p := w.variables[w.info.Uses[name]].prepared; p != nil && p.timing == w.bench.timing {
				w.bench.findings = append(w.bench.findings, finding{kind: "timed_setup", at: p.at})
			}
		}
		return true
	})
}

func (w *walker) affect(how change, v value) {
	if w.loop != nil && v.place.root != nil {
		w.loop.effects = append(w.loop.effects, effect{how, v.place, w.at, w.branches == 0, w.bench.timer != stopped})
	}
}

func (w *walker) grow(v value) {
	if v.role == count { // it was made with room for b.N
		w.affect(written, v)
	} else {
		w.affect(grown, v)
	}
}

// handOver notes that values go where the walk cannot follow.
func (w *walker) handOver(values ...value) {
	for _, v := range values {
		w.affect(touched, v)
		if v.writable {
			w.readElsewhere[v.place] = true
		}
		switch {
		case v.role == testingB:
			v.bench.escapes, v.bench.timer = true, eitherWay
		case v.role == testingPB && w.parallel != nil:
			w.parallel.loops, w.bench.escapes = true, true
		case v.function != nil && v.function.drives && w.mayEnter(v.function, true): // it may be called
			branches, timer := w.branches, w.bench.timer
			w.branches++
			if w.enter(v.function, nil, nil); w.bench.timer != timer {
				w.bench.timer = eitherWay
			}
			w.branches = branches
		}
	}
}

func (w *walker) concludeLoop(l *loop) {
	b := w.bench
	if l.pausedAt.IsValid() && l.restarts && !l.mayBeSlow && l.cost < tinyWork {
		b.findings = append(b.findings, finding{kind: "timer_toggled", at: l.pausedAt})
	}
	for _, f := range l.unused {
		if !l.hasEffect && !l.keepsWork && (f.kind != "constant_input" || l.cost < tinyWork && !l.mayBeSlow) {
			b.findings = append(b.findings, f)
		}
	}
	kinds := map[change]string{grown: "growing_state", sorted: "sorted_input", rewritten: "changed_input",
		drained: "drained_input", emptied: "drained_input"}
	for _, e := range l.effects {
		outlives := w.variables[e.place.root].bornIn != l
		isMeant := e.change == sorted && (w.presorted[e.place] || !w.usesRandom && strings.Contains(w.lowerName(), "sorted"))
		if kinds[e.change] != "" && e.certain && e.timed && outlives && !isMeant && !l.mayUndo(e) && !w.readElsewhere[e.place] {
			b.findings = append(b.findings, finding{kinds[e.change], e.at, e.place.String()})
		}
	}
}

func (l *loop) mayUndo(e effect) bool {
	for _, other := range l.effects {
		if other.change == e.change || e.change == grown && (other.change == written || other.change == sorted) {
			continue
		}
		if other.place.root == nil && isGlobal(e.place.root) || other.place.overlaps(e.place) {
			return true
		}
	}
	return false
}

func isGlobal(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}
