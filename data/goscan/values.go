package main

// What the walk knows of the value of an expression.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

type role int

const (
	plain role = iota
	testingB
	testingPB
	count    // a number or a length that is in proportion to b.N
	index    // the same for the number of iterations so far
	distinct // it is another in each iteration
)

// A place is a variable, or something that is reached through its fields.
type place struct {
	root types.Object
	path string // such as ".items."
}

func (p place) overlaps(other place) bool {
	return p.root == other.root && (strings.HasPrefix(p.path, other.path) || strings.HasPrefix(other.path, p.path))
}

func (p place) String() string {
	return p.root.Name() + strings.TrimSuffix(strings.ReplaceAll(p.path, "..", "."), ".")
}

// The zero value is one of which nothing is known.
type value struct {
	role     role
	bench    *benchmark // with testingB
	constant constant.Value
	length   float64 // 0 if unknown
	function *function
	bound    *value // the receiver of that function, if it is a method
	place    place  // whose memory it shares
	extended bool   // it is what `place` holds, with more appended
	readable bool   // a reader that comes to an end, or one around such
	writable bool   // a buffer that keeps what is written, or a writer around such
	prepared *preparation

	// Of a variable: where it was declared.
	bornIn   *loop
	branches int
}

// amount gives the number, or the length; 0 if unknown.
func (v value) amount() float64 {
	if v.constant == nil {
		return v.length
	}
	if v.constant.Kind() == constant.String {
		return float64(len(constant.StringVal(v.constant)))
	}
	number, _ := constant.Float64Val(constant.ToFloat(v.constant))
	return number
}

func (v value) isNumber() bool {
	return v.constant != nil && v.constant.Kind() == constant.Int
}

func (v value) isSize() bool {
	return v.role == count || v.role == index
}

func (w *walker) evaluateAll(expressions []ast.Expr) (values []value) {
	for _, expression := range expressions {
		values = append(values, w.evaluate(expression))
	}
	return values
}

func (w *walker) evaluate(expression ast.Expr) value {
	known := w.info.Types[expression]
	if expression == nil || known.Value != nil || known.IsType() {
		return value{constant: known.Value}
	}
	v, t := w.evaluateSyntax(expression), w.info.TypeOf(expression)
	if array, ok := underlying(t).(*types.Array); ok {
		v.length = float64(array.Len())
	}
	if v.role != testingB && isTesting(t, "B") {
		v.role, v.bench = testingB, w.bench
	}
	if named := namedOf(t); named != nil {
		v.writable = v.writable || among(w.libraryOf(named.Obj())+"."+named.Obj().Name(), "bytes.Buffer strings.Builder")
	}
	return v
}

func (w *walker) evaluateSyntax(expression ast.Expr) value {
	switch e := expression.(type) {
	case *ast.Ident:
		return w.variable(w.info.Uses[e])
	case *ast.ParenExpr:
		return w.evaluate(e.X)
	case *ast.StarExpr:
		return w.evaluate(e.X)
	case *ast.TypeAssertExpr:
		return w.evaluate(e.X)
	case *ast.SelectorExpr:
		return w.selector(e)
	case *ast.CallExpr:
		return w.call(e)
	case *ast.FuncLit:
		return value{function: &function{w.source, e.Type, nil, e.Body, e.Pos(), w.isDriver}}
	case *ast.UnaryExpr:
		return w.unary(e)
	case *ast.BinaryExpr:
		return w.binary(e)
	case *ast.SliceExpr:
		return w.slice(e)
	case *ast.IndexListExpr:
		return w.evaluate(e.X)
	case *ast.IndexExpr:
		container, key := w.evaluate(e.X), w.evaluate(e.Index)
		if _, isMap := underlying(w.info.TypeOf(e.X)).(*types.Map); isMap {
			w.spendUnknown(callCost)
			w.consume(container, "")
		} else if container.role == count && key.role == index {
			return value{role: distinct}
		}
		return value{function: container.function} // an instance of a generic one
	case *ast.KeyValueExpr:
		return w.evaluate(e.Value)
	case *ast.CompositeLit:
		w.handOver(w.evaluateAll(e.Elts)...)
		return value{length: float64(len(e.Elts))}
	}
	return value{}
}

func (w *walker) variable(object types.Object) value {
	if _, ok := object.(*types.Func); ok {
		return value{function: w.functions[object.Pos()]}
	}
	if _, ok := object.(*types.Var); !ok {
		return value{}
	}
	v, seen := w.variables[object]
	if !seen {
		v = w.globals[object.Pos()]
	}
	if v.place.root == nil {
		v.place = place{root: object}
	}
	return v
}

// declareGlobal keeps what a package variable starts as, if that is a number or a function.
func (s *source) declareGlobal(name *ast.Ident, initial ast.Expr) {
	if literal, ok := initial.(*ast.FuncLit); ok {
		s.globals[name.Pos()] = value{function: &function{s, literal.Type, nil, literal.Body, literal.Pos(), false}}
	} else if known := s.info.Types[initial].Value; known != nil {
		s.globals[name.Pos()] = value{length: value{constant: known}.amount()} // not a constant: it may change
	}
}

func (w *walker) selector(e *ast.SelectorExpr) value {
	if name, ok := e.X.(*ast.Ident); ok {
		if _, isPackage := w.info.Uses[name].(*types.PkgName); isPackage {
			return w.variable(w.info.Uses[e.Sel])
		}
	}
	owner, member := w.evaluate(e.X), w.info.Uses[e.Sel]
	if e.Sel.Name == "N" && (owner.role == testingB || w.libraryOf(member) == "testing") {
		if owner.role == testingB && owner.bench != w.bench {
			return value{} // that of the benchmark around this one, which is 1
		}
		w.bench.readsN = true
		return value{role: count}
	}
	if _, isMethod := member.(*types.Func); isMethod || member == nil {
		if member == nil || w.functions[member.Pos()] == nil || w.info.Types[e.X].IsType() {
			return value{bound: &owner}
		}
		return value{function: w.functions[member.Pos()], bound: &owner}
	}
	if owner.place.root == nil {
		return value{}
	}
	return value{place: place{owner.place.root, owner.place.path + "." + e.Sel.Name + "."}}
}

func (w *walker) unary(e *ast.UnaryExpr) value {
	v := w.evaluate(e.X)
	switch {
	case e.Op == token.AND:
		return v
	case e.Op == token.ARROW:
		w.spendUnknown(callCost)
	case e.Op == token.NOT && v.constant != nil:
		return value{constant: constant.UnaryOp(e.Op, v.constant, 0)}
	}
	return value{}
}

func (w *walker) binary(e *ast.BinaryExpr) (result value) {
	x, y := w.evaluate(e.X), w.evaluate(e.Y)
	w.spend(0.3)
	if isString(w.info.TypeOf(e)) {
		w.spendUnknown(callCost)
		if x.role == distinct || y.role == distinct {
			result.role = distinct
		}
		if x.place.root == nil {
			x = y
		}
		result.place, result.extended = x.place, true
		return result
	}
	if x.isNumber() && y.isNumber() && e.Op.Precedence() == token.EQL.Precedence() {
		return value{constant: constant.MakeBool(constant.Compare(constant.MakeFloat64(x.amount()), e.Op, constant.MakeFloat64(y.amount())))}
	}
	if x.role == plain && (e.Op == token.ADD || e.Op == token.MUL) {
		x, y = y, x
	}
	switch e.Op {
	case token.ADD, token.SUB, token.MUL, token.SHL:
		result.role = x.role
	case token.QUO, token.SHR:
		if x.role == count && y.role == plain {
			result.role = count
		}
	case token.LSS, token.LEQ, token.GTR, token.GEQ, token.NEQ, token.EQL, token.LAND:
		if x.role == count || y.role == count {
			return value{role: count} // so that a loop's condition tells what bounds it
		}
	}
	if a, b := x.amount(), y.amount(); a > 0 && b > 0 {
		result.length = map[token.Token]float64{token.ADD: a + b, token.SUB: a - b, token.MUL: a * b, token.QUO: a / b}[e.Op]
	}
	return result
}

func (w *walker) slice(e *ast.SliceExpr) value {
	whole, low, high := w.evaluate(e.X), w.evaluate(e.Low), w.evaluate(e.High)
	switch {
	case e.Low == nil && e.High == nil:
		return whole
	case e.Low == nil && high.isSize():
		return value{role: high.role}
	case e.High == nil && whole.role == count && low.role != index:
		return value{role: count}
	}
	w.affect(touched, whole) // the part may be written to
	return value{}
}

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func isString(t types.Type) bool {
	basic, ok := underlying(t).(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

func isError(t types.Type) bool {
	return t == types.Universe.Lookup("error").Type()
}

// isShared tells whether a copy of such a value leads to the same memory.
func isShared(t types.Type) bool {
	switch underlying(t).(type) {
	case *types.Basic, *types.Struct, *types.Array:
		return false
	}
	return true
}

func isTesting(t types.Type, name string) bool {
	named := namedOf(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Name() == "testing"
}

func isBlank(expression ast.Expr) bool {
	name, ok := expression.(*ast.Ident)
	return ok && name.Name == "_"
}

// among tells whether a name is one of some words, of which those that end in * are prefixes.
func among(name, words string) bool {
	for words != "" {
		var word string
		word, words, _ = strings.Cut(words, " ")
		if word == name || strings.HasSuffix(word, "*") && strings.HasPrefix(name, word[:len(word)-1]) {
			return true
		}
	}
	return false
}
