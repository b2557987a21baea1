package main

// What a call means to the walk: one of package testing, or of the project. library.go has the others.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
)

// Limits on following the code under test, for each call from a driver; and on all the walk.
const (
	deepestCall  = 5
	stepsPerCall = 300
	mostSteps    = 100000
)

// A helper that makes input is set-up from this many nanoseconds.
const sizeableSetup = 1000

type parallelBody struct {
	site  site // the call of RunParallel
	loops bool
}

// A callSite has the values that a call is given.
type callSite struct {
	*ast.CallExpr
	name      string // without its package or type
	library   string // the standard package that declares it, or ""
	receiver  *value
	arguments []value
}

func (c callSite) argument(i int) value {
	if i < len(c.arguments) {
		return c.arguments[i]
	}
	return value{}
}

func (c callSite) operands() []value {
	if c.receiver == nil {
		return c.arguments
	}
	return append([]value{*c.receiver}, c.arguments...)
}

func (w *walker) call(call *ast.CallExpr) value {
	if w.info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		return w.convert(call)
	}
	callee := w.evaluate(call.Fun)
	c := callSite{CallExpr: call, receiver: callee.bound}
	var object types.Object
	if name := w.nameOf(unparenthesized(call.Fun)); name != nil {
		object = w.info.Uses[name]
		c.name, c.library = name.Name, w.libraryOf(object)
	}
	// By its receiver too, as an old Go does not know b.Loop.
	if c.library == "testing" || object == nil && c.receiver != nil && (c.receiver.role == testingB || c.receiver.role == testingPB) {
		return w.testingCall(c)
	}
	c.arguments = w.evaluateAll(call.Args)
	if _, isBuiltin := object.(*types.Builtin); isBuiltin {
		return w.builtin(c)
	}
	if w.loop != nil && w.isDriver && w.bench.timer != stopped && !w.isDroppable(call) && (callee.function == nil || !callee.function.drives) {
		w.loop.hasEffect = true
	}
	for _, operand := range c.operands() {
		if c.name != "KeepAlive" {
			w.consume(operand, c.name)
		}
	}
	if result, isStream := w.streamCall(&c); isStream {
		return result
	}
	if callee.function != nil {
		return w.projectCall(c, callee.function)
	}
	return w.outsideCall(c)
}

func (w *walker) convert(call *ast.CallExpr) value {
	v, from, to := w.evaluate(call.Args[0]), w.info.TypeOf(call.Args[0]), w.info.TypeOf(call)
	if isString(from) == isString(to) {
		return v
	}
	w.spendUnknown(callCost)
	if v.role == index {
		v.role = distinct
	}
	return value{role: v.role, length: v.amount(), prepared: v.prepared}
}

func (w *walker) testingCall(c callSite) value {
	b := w.bench
	if c.receiver != nil && c.receiver.role == testingB && c.receiver.bench != b {
		return value{} // it goes to the benchmark around this one
	}
	switch c.name {
	case "Run", "RunParallel":
		w.runCall(c)
	case "Loop", "Next":
		if c.name == "Loop" && w.loop == nil && b.loops == 0 {
			b.timing, b.timer = &timing{}, running
		} else if w.parallel != nil {
			w.parallel.loops = true
		}
		b.readsN = true
		return value{role: count}
	case "StartTimer", "StopTimer", "ResetTimer":
		w.timerCall(c.name)
	case "SetBytes":
		b.setsBytes = true
	case "Skip", "Skipf", "SkipNow", "Fatal", "Fatalf", "FailNow":
		b.unmeasured = b.unmeasured || w.branches == 0 && w.loop == nil
	case "ReportMetric":
		if len(c.Args) == 2 && w.pattern(c.Args[1]) == "ns/op" {
			b.unmeasured, w.setsOwnTime = true, true
		}
		w.evaluateAll(c.Args)
	case "AllocsPerRun":
		b.escapes = true
	}
	return value{}
}

func (w *walker) runCall(c callSite) {
	b := w.bench
	if len(c.Args) == 0 {
		return
	}
	body := w.evaluate(c.Args[len(c.Args)-1])
	if c.name == "Run" {
		b.unmeasured = true
		w.walkBenchmark(body.function, b.pattern+"/"+w.pattern(c.Args[0]), c.Pos())
		return
	}
	if b.readsN = true; !w.mayEnter(body.function, true) {
		b.escapes = true
		return
	}
	outer := w.parallel
	w.parallel = &parallelBody{site: site{"goroutines", "B.RunParallel", c.Pos(), w.source}}
	if w.enter(body.function, body.bound, []value{{role: testingPB}}); !w.parallel.loops {
		b.lasting = append(b.lasting, finding{kind: "no_loop", at: c.Pos()})
	}
	w.parallel = outer
}

var (
	formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)
	blank      = regexp.MustCompile(`\s`)
)

// pattern gives a sub-benchmark's name as Go prints it, with * for what is known only at run time.
func (w *walker) pattern(name ast.Expr) string {
	known := w.info.Types[name].Value
	switch e := unparenthesized(name).(type) {
	case *ast.Ident:
		known = w.evaluate(e).constant
	case *ast.BinaryExpr:
		return w.pattern(e.X) + w.pattern(e.Y)
	case *ast.CallExpr:
		if callee := w.nameOf(e.Fun); callee != nil && callee.Name == "Sprintf" && len(e.Args) > 0 {
			return formatVerb.ReplaceAllString(w.pattern(e.Args[0]), "*")
		}
	}
	if known == nil || known.Kind() != constant.String || constant.StringVal(known) == "" {
		return "*"
	}
	return blank.ReplaceAllString(constant.StringVal(known), "_")
}

func (w *walker) timerCall(name string) {
	b, l, always := w.bench, w.loop, w.branches == 0
	if w.parallel != nil && always {
		b.lasting = append(b.lasting, finding{"timer_in_parallel", w.at, name})
		b.timer = eitherWay
		return
	}
	switch {
	case name == "StartTimer":
		if b.timer = running; l != nil {
			l.restarts = true
		}
	case name == "StopTimer":
		if b.timer != stopped {
			b.timer, b.stoppedAt = stopped, w.at
		}
		if l != nil && always {
			l.pausedAt = w.at
		}
	case l != nil && always:
		b.lasting = append(b.lasting, finding{kind: "timer_reset", at: w.at})
	case l == nil:
		erasesWork := always && (b.loops > 0 && b.timedWork || w.repeated)
		if b.timing = (&timing{}); erasesWork {
			b.erasedAt = w.at
		}
	}
}

func (w *walker) mayEnter(f *function, leadsToDriver bool) bool {
	return f != nil && f.body != nil && !w.active[f.body] && w.steps < mostSteps &&
		(leadsToDriver || w.isDriver || w.depth < deepestCall && w.steps < w.callEnds)
}

func (w *walker) projectCall(c callSite, f *function) value {
	leadsToDriver, allConstant := f.drives, c.receiver == nil
	for _, v := range c.operands() {
		leadsToDriver = leadsToDriver || v.role == testingB || v.role == testingPB || v.function != nil && v.function.drives
		allConstant = allConstant && v.constant != nil
	}
	if w.loop != nil && !f.isTestFile() {
		w.loop.callsCode = true
	}
	if f.body != nil && w.active[f.body] && !f.drives {
		w.recursiveCall(c)
	}
	// A literal that rewrites its input is more likely to be set-up, which means to do so only once.
	if found := f.changeInPlace(); found.change == sorted && found.operand < len(c.operands()) {
		return w.sort(c.operands()[found.operand])
	} else if found.change == rewritten && found.operand < len(c.operands()) && w.isDriver && f.key != f.signature.Pos() {
		return w.rewrite(c.operands()[found.operand])
	}
	// Where a tree puts a key depends on its keys, but it keeps a new one in any case.
	if key := c.argument(0); c.name == "Insert" && c.receiver != nil && f.isOfTree() && w.isDriver && (key.role == index || key.role == distinct) {
		w.grow(*c.receiver)
		c.receiver = &value{}
	}
	if !w.mayEnter(f, leadsToDriver) {
		return w.outsideCall(c)
	}
	if w.isDriver {
		w.callEnds = w.steps + stepsPerCall
	}
	if w.loop == nil && !leadsToDriver {
		w.spendUnknown(0)
	}
	if w.loop == nil || !w.isDriver || leadsToDriver || !allConstant || !f.isTestFile() {
		return w.enter(f, c.receiver, c.arguments)
	}
	cost := w.loop.cost
	result := w.enter(f, c.receiver, c.arguments)
	if w.loop.cost-cost >= sizeableSetup*w.trips && isShared(w.info.TypeOf(c.CallExpr)) {
		result.prepared = &preparation{at: w.at, maker: c.name, loop: w.loop}
	}
	return result
}

var treeName = regexp.MustCompile(`(?i)tree|trie|treap|node|list|bst|llrb`)

func (f *function) isOfTree() bool {
	return f.receiver != nil && len(f.receiver.List) > 0 && treeName.MatchString(types.ExprString(f.receiver.List[0].Type))
}

// recursiveCall finds a size that counts down, or data that is split.
func (w *walker) recursiveCall(c callSite) {
	for i, v := range c.arguments {
		difference, _ := c.Args[i].(*ast.BinaryExpr)
		_, isPart := c.Args[i].(*ast.SliceExpr)
		if isPart || difference != nil && difference.Op == token.SUB && w.info.Types[difference.Y].Value != nil {
			w.usedAsWholeSize(v)
		}
	}
}

// usedAsWholeSize notes work that grows faster than a size does, and so cannot stand for b.N iterations.
func (w *walker) usedAsWholeSize(size value) {
	if w.usedAsSize(size); w.loop == nil && size.role == count {
		w.report("n_as_size", "")
	}
}

// enter walks a function, and gives its first result if it has just one way to return.
func (w *walker) enter(f *function, receiver *value, arguments []value) (result value) {
	outer := w.state
	w.frame = &frame{function: f, isDriver: f.drives, depth: w.depth + 1}
	if f.receiver != nil && receiver != nil {
		w.bind(f.receiver, []value{*receiver})
	}
	if w.bind(f.signature.Params, arguments); w.isDriver {
		w.depth = 0
	}
	if w.loop != nil && outer.isDriver && !w.isDriver && w.bench.timer != stopped {
		w.use(w.timed, w.byKey[f.key])
	}
	w.active[f.body] = true
	w.spend(1)
	w.block(f.body.List)
	w.branches = outer.branches
	for i := len(w.deferred) - 1; i >= 0; i-- {
		w.call(w.deferred[i])
	}
	delete(w.active, f.body)
	if len(w.results) == 1 {
		result = w.results[0]
	}
	if root := result.place.root; root != nil && f.signature.Pos() <= root.Pos() && root.Pos() < f.body.End() {
		result.place = place{} // each call has its own
	}
	w.state = outer
	return result
}

func (w *walker) bind(parameters *ast.FieldList, arguments []value) {
	next := 0
	for _, field := range parameters.List {
		for _, name := range field.Names {
			var v value
			if _, variadic := field.Type.(*ast.Ellipsis); variadic && next < len(arguments) {
				w.handOver(arguments[next:]...)
			} else if next < len(arguments) {
				v = arguments[next]
			}
			w.isDriver = w.isDriver || v.role == testingB || v.role == testingPB
			w.define(w.info.Defs[name], v)
			next++
		}
		if len(field.Names) == 0 {
			next++
		}
	}
}

func (s *source) isTestFile() bool {
	return isTest(s.positions.File(s.file.Pos()).Name())
}
