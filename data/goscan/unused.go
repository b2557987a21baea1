package main

// Results that the compiler may drop. It does so only where it can inline a call, and finds no effect in it.

import (
	"go/ast"
	"go/token"
	"go/types"
)

// The compiler inlines up to 80 nodes of its own tree, which is a little larger than ours.
const inlineLimit = 70

// Those of the standard library that are intrinsics, or as small.
const droppableCalls = "math/bits.OnesCount* math/bits.Len* math/bits.LeadingZeros* math/bits.TrailingZeros* " +
	"math/bits.RotateLeft* math/bits.Reverse* math/bits.Add* math/bits.Sub* math/bits.Mul* math.Sqrt math.Abs math.Floor " +
	"math.Ceil math.Trunc math.RoundToEven math.FMA math.Copysign math.Signbit math.IsNaN math.IsInf math.Inf math.NaN " +
	"math.Float32bits math.Float64bits math.Float32frombits math.Float64frombits encoding/binary.Uint* " +
	"unicode/utf8.RuneLen unicode/utf8.RuneStart unicode/utf8.ValidRune time.Seconds time.Milliseconds"

// A purity describes some code, with all that it calls.
type purity struct {
	size     int
	impure   bool // or not inlined
	variable bool // it loops, or reads memory, so that constant arguments do not make it a constant
	calls    bool
}

// checkAssigned looks at an assignment in the measured loop.
func (w *walker) checkAssigned(target, result ast.Expr) {
	if w.loop == nil || !w.isDriver {
		return
	}
	if w.areUnread(target) {
		w.checkUnused(result)
		return
	}
	call, _ := unparenthesized(result).(*ast.CallExpr)
	for call != nil && w.info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		call, _ = unparenthesized(call.Args[0]).(*ast.CallExpr)
	}
	if call == nil || len(call.Args) == 0 || w.info.Types[call].Value != nil {
		return
	}
	if p := w.purityOf(call, nil); p.calls && !p.impure && !p.variable {
		w.noteUnused("constant_input", call)
	}
}

func (w *walker) areUnread(targets ...ast.Expr) bool {
	for _, target := range targets {
		name, ok := target.(*ast.Ident)
		if !ok {
			return false
		}
		variable := w.info.ObjectOf(name)
		isLocal := variable != nil && w.body.Pos() < variable.Pos() && variable.Pos() < w.body.End()
		if name.Name != "_" && !(isLocal && w.usesOf(variable).reads == 0) {
			return false
		}
	}
	return true
}

// checkUnused looks at an expression whose value goes nowhere.
func (w *walker) checkUnused(expression ast.Expr) {
	if w.loop == nil || !w.isDriver || w.info.Types[expression].Value != nil {
		return
	}
	switch e := unparenthesized(expression).(type) {
	case *ast.BinaryExpr:
		if !w.purityOf(e, nil).impure {
			w.noteUnused("discarded_result", e)
		}
	case *ast.CallExpr:
		if p := w.calleePurity(e); p.calls && !p.impure && !w.info.Types[e].IsVoid() && !w.purityOf(e.Fun, nil).impure {
			w.noteUnused("discarded_result", e)
		}
	}
}

func (w *walker) noteUnused(kind string, expression ast.Expr) {
	if call, ok := expression.(*ast.CallExpr); ok {
		expression = call.Fun
	}
	if w.bench.timer != stopped {
		w.loop.unused = append(w.loop.unused, finding{kind, w.at, types.ExprString(expression)})
	}
}

// isDroppable tells whether a call, apart from its arguments, does nothing worth measuring if its result is
// not used. Random numbers are taken to be only input.
func (w *walker) isDroppable(call *ast.CallExpr) bool {
	return !w.calleePurity(call).impure || among(w.libraryOf(w.info.Uses[w.nameOf(call.Fun)]), "math/rand*")
}

func (s *source) calleePurity(call *ast.CallExpr) purity {
	if s.info.Types[call.Fun].IsType() { // copying a string's bytes is work
		return purity{impure: len(call.Args) != 1 || isString(s.info.TypeOf(call)) != isString(s.info.TypeOf(call.Args[0]))}
	}
	switch callee := s.info.Uses[s.nameOf(unparenthesized(call.Fun))].(type) {
	case *types.Builtin:
		return purity{impure: !among(callee.Name(), "len cap min max real imag complex")}
	case *types.Func:
		if among(s.libraryOf(callee)+"."+callee.Name(), droppableCalls) && !types.IsInterface(receiverOf(callee)) {
			return purity{size: 2, calls: true}
		}
		if f := s.functions[callee.Pos()]; f != nil && f.body != nil {
			return f.purity()
		}
	}
	return purity{impure: true}
}

func receiverOf(method *types.Func) types.Type {
	if signature, ok := method.Type().(*types.Signature); ok && signature.Recv() != nil {
		return signature.Recv().Type()
	}
	return types.Typ[types.Invalid]
}

func (f *function) purity() purity {
	p, known := f.purities[f.body]
	if !known {
		f.purities[f.body] = purity{impure: true} // as recursion is
		p = f.purityOf(f.body, f)
		p.impure = p.impure || p.size > inlineLimit || f.commentAbove(f.signature.Pos(), "go:noinline")
		p.calls = true
		f.purities[f.body] = p
	}
	return p
}

// purityOf describes an expression, or the body of the function `owner`.
func (s *source) purityOf(code ast.Node, owner *function) (p purity) {
	isLocal := func(e ast.Expr) bool {
		name, ok := e.(*ast.Ident)
		return ok && owner != nil && (name.Name == "_" || s.info.ObjectOf(name) != nil && !isGlobal(s.info.ObjectOf(name)))
	}
	loopEnd := token.NoPos
	ast.Inspect(code, func(n ast.Node) bool {
		if expression, ok := n.(ast.Expr); ok && (s.info.Types[expression].Value != nil || s.info.Types[expression].IsType()) {
			p.size++
			return false
		}
		switch n := n.(type) {
		case nil, *ast.BlockStmt, *ast.ParenExpr, *ast.ExprStmt, *ast.SelectorExpr:
			return true
		case *ast.Ident:
			_, isVariable := s.info.Uses[n].(*types.Var)
			p.variable = p.variable || isVariable && !isLocal(n)
		case *ast.CallExpr:
			callee := s.calleePurity(n)
			p = purity{p.size + callee.size, p.impure || callee.impure, p.variable || callee.variable, p.calls || callee.calls}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				p.impure = p.impure || !isLocal(s.structOf(target)) || isString(s.info.TypeOf(target)) && n.Tok == token.ADD_ASSIGN
			}
			if n.Tok == token.DEFINE {
				p.size += 2 * len(n.Lhs)
			}
		case *ast.IncDecStmt:
			p.impure = p.impure || !isLocal(n.X)
		case *ast.ForStmt: // one that does more than count, as down a list, keeps its cost
			_, counts := n.Post.(*ast.IncDecStmt)
			p.impure, p.variable, loopEnd = p.impure || !counts, true, n.End()
		case *ast.RangeStmt:
			_, isSlice := underlying(s.info.TypeOf(n.X)).(*types.Slice)
			p.impure, p.variable, loopEnd = p.impure || !isSlice, true, n.End()
		case *ast.IfStmt, *ast.SwitchStmt: // a loop stays, and so does what decides its course
			p.impure = p.impure || n.Pos() < loopEnd
		case *ast.BinaryExpr: // these call the runtime
			p.impure = p.impure || interfaceOf(s.info.TypeOf(n.X)) != nil && !s.info.Types[n.Y].IsNil()
			p.impure = p.impure || isString(s.info.TypeOf(n.X)) && s.info.Types[n.Y].Value == nil || isString(s.info.TypeOf(n))
		case *ast.IndexExpr:
			_, isMap := underlying(s.info.TypeOf(n.X)).(*types.Map)
			p.impure, p.variable = p.impure || isMap, true
		case *ast.UnaryExpr:
			p.impure = p.impure || n.Op == token.ARROW
		case *ast.CompositeLit:
			p.impure = p.impure || isShared(s.info.TypeOf(n))
		case *ast.GoStmt, *ast.DeferStmt, *ast.SendStmt, *ast.SelectStmt, *ast.FuncLit, *ast.TypeAssertExpr, *ast.LabeledStmt:
			p.impure = true
		}
		p.size++
		return !p.impure
	})
	return p
}

// structOf gives x for x.a.b, where those are fields of x's own memory.
func (s *source) structOf(expression ast.Expr) ast.Expr {
	if field, ok := expression.(*ast.SelectorExpr); ok && s.info.Selections[field] != nil && !s.info.Selections[field].Indirect() {
		return s.structOf(field.X)
	}
	return expression
}
