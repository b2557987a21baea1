package main

// Recognises the project's functions that change a slice so that a second call finds less to do.

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An inPlace is such a change: `sorted` or `rewritten`. The zero value is none.
type inPlace struct {
	change
	operand int // counting a receiver
}

func (f *function) changeInPlace() inPlace {
	found, known := f.inPlace[f.body]
	if known || f.body == nil {
		return found
	}
	var fields []*ast.Field
	if f.receiver != nil {
		fields = append(fields, f.receiver.List...)
	}
	operand := 0
	for _, field := range append(fields, f.signature.Params.List...) {
		for _, name := range field.Names {
			if _, isSlice := underlying(f.info.TypeOf(name)).(*types.Slice); isSlice && found.change == touched {
				use := sliceUse{source: f.source, name: name.Name, elements: map[string]bool{}}
				ast.Inspect(f.body, use.visit)
				found = inPlace{use.change(), operand}
			}
			operand++
		}
		if len(field.Names) == 0 {
			operand++
		}
	}
	f.inPlace[f.body] = found
	return found
}

// A sliceUse is what one function does to the elements of a slice.
type sliceUse struct {
	*source
	name     string
	elements map[string]bool // variables that range over it
	guardEnd token.Pos       // of the last `if` that looked at an element

	loops, orders, moves       bool
	rewrites, writesRegardless bool
}

func (u *sliceUse) change() change {
	switch {
	case u.loops && u.orders && u.moves:
		return sorted
	case u.loops && u.rewrites && !u.writesRegardless:
		return rewritten
	}
	return touched
}

func (u *sliceUse) isElement(e ast.Expr) bool {
	if field, ok := e.(*ast.SelectorExpr); ok {
		e = field.X
	}
	element, ok := e.(*ast.IndexExpr)
	return ok && types.ExprString(element.X) == u.name
}

func (u *sliceUse) readsElement(condition ast.Expr) (reads bool) {
	ast.Inspect(condition, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		name, isName := n.(*ast.Ident)
		reads = reads || u.isElement(e) || isName && u.elements[name.Name]
		return !reads
	})
	return reads
}

func (u *sliceUse) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ForStmt:
		u.loops = true
	case *ast.RangeStmt:
		if name, ok := n.Value.(*ast.Ident); ok && types.ExprString(n.X) == u.name {
			u.elements[name.Name] = true
		}
		u.loops = true
	case *ast.IfStmt:
		if n.Else == nil && n.End() > u.guardEnd && u.readsElement(n.Cond) {
			u.guardEnd = n.End()
		}
	case *ast.BinaryExpr:
		isOrder := n.Op == token.LSS || n.Op == token.GTR || n.Op == token.LEQ || n.Op == token.GEQ
		u.orders = u.orders || isOrder && (u.isElement(n.X) && u.info.Types[n.Y].Value == nil || u.isElement(n.Y) && u.info.Types[n.X].Value == nil)
	case *ast.CallExpr: // such as less(x[i], x[j])
		u.orders = u.orders || len(n.Args) == 2 && u.isElement(n.Args[0]) && u.isElement(n.Args[1]) &&
			u.info.TypeOf(n) == types.Typ[types.Bool]
	case *ast.AssignStmt:
		if u.isElement(n.Lhs[0]) {
			u.moves = u.moves || n.Tok == token.ASSIGN && u.isElement(n.Rhs[0])
			u.rewrites = true
			u.writesRegardless = u.writesRegardless || n.Pos() > u.guardEnd
		}
	}
	return true
}
