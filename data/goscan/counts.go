package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A tally is how often something occurs in a function, and the line on which it first does.
type tally map[string][2]int

func (t tally) add(name string, amount, line int) {
	if earlier, found := t[name]; found {
		t[name] = [2]int{earlier[0] + amount, earlier[1]}
	} else if amount > 0 {
		t[name] = [2]int{amount, line}
	}
}

// A counter counts one function as the published data of Laaber et al. does. Several rules look like
// oversights, but a model trained on that data is valid only if they are kept. doc/guide/go.md lists them.
type counter struct {
	*source
	function *node
	inLoop   bool
}

func (s *source) countFunction(function *node, declaration *ast.FuncDecl) {
	function.Counts, function.Library = tally{}, tally{}
	c := counter{source: s, function: function}
	lastDeclaration := s.file.Decls[len(s.file.Decls)-1]
	c.add("pkgfiles", s.unit.fileCount, declaration)
	c.add("fileloc", s.line(lastDeclaration.End())-s.line(s.file.Package)+1, declaration)
	c.add("namelength", len(declaration.Name.Name), declaration)
	c.add("parameters", len(declaration.Type.Params.List), declaration)
	if results := declaration.Type.Results; results != nil {
		c.add("returns", len(results.List), declaration)
	}
	c.add("cyclomaticcomplexity", 1, declaration)
	if declaration.Body != nil {
		c.add("loc", s.line(declaration.End())-s.line(declaration.Pos()), declaration)
		ast.Walk(c, declaration.Body)
	}
}

func (c counter) add(name string, amount int, at ast.Node) {
	c.function.Counts.add(name, amount, c.line(at.Pos()))
}

func (c counter) addBranches(name string, amount int, at ast.Node) {
	c.add(name, amount, at)
	c.add("cyclomaticcomplexity", amount, at)
}

func (c counter) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.ForStmt:
		c.countLoop(n, n.Body, n.Init, n.Cond, n.Post)
		return nil
	case *ast.RangeStmt:
		c.countChannelRange(n)
		c.countLoop(n, n.Body, n.Key, n.Value, n.X)
		return nil
	case ast.Stmt:
		c.countStatement(n)
	case ast.Expr:
		c.countExpression(n)
	}
	return c
}

func (c counter) countLoop(loop ast.Stmt, body *ast.BlockStmt, header ...ast.Node) {
	c.addBranches("loops", 1, loop)
	if c.inLoop {
		c.add("nestedloops", 1, loop)
	}
	for _, part := range header {
		if part != nil {
			ast.Walk(c, part)
		}
	}
	c.inLoop = true
	ast.Walk(c, body)
}

func (c counter) countChannelRange(loop *ast.RangeStmt) {
	if name, bare := loop.X.(*ast.Ident); bare && loop.Key != nil {
		if channel, ok := unalias(c.info.TypeOf(name)).(*types.Chan); ok && channel.Dir() == types.SendRecv {
			c.add("concrranges", 1, loop)
		}
	}
}

func (c counter) countStatement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.IfStmt:
		c.addBranches("ifelses", 1, s)
	case *ast.SwitchStmt:
		c.add("switches", 1, s)
		c.addBranches("switchcases", len(s.Body.List), s)
	case *ast.TypeSwitchStmt:
		c.add("cyclomaticcomplexity", len(s.Body.List), s)
	case *ast.SelectStmt:
		c.add("selects", 1, s)
		c.addBranches("selectcases", len(s.Body.List), s)
	case *ast.SendStmt:
		c.add("sends", 1, s)
	case *ast.GoStmt:
		c.add("gos", 1, s)
	case *ast.DeferStmt:
		c.add("defers", 1, s)
	case *ast.DeclStmt:
		c.countDeclaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			c.countDefinition(s)
		}
	}
}

func (c counter) countDeclaration(declaration *ast.GenDecl) {
	if len(declaration.Specs) == 0 {
		return
	}
	if first, ok := declaration.Specs[0].(*ast.ValueSpec); ok {
		switch first.Type.(type) {
		case *ast.ArrayType, *ast.MapType:
		default:
			c.add("variables", len(first.Names), first)
		}
	}
}

func (c counter) countDefinition(definition *ast.AssignStmt) {
	for _, value := range definition.Rhs {
		switch value := value.(type) {
		case *ast.BasicLit:
			c.add("variables", 1, value)
		case *ast.UnaryExpr:
			if value.Op == token.ARROW {
				c.add("variables", 1, value)
			} else if value.Op == token.AND {
				c.add("pointers", 1, value)
			}
		}
	}
}

func (c counter) countExpression(expression ast.Expr) {
	switch e := expression.(type) {
	case *ast.CallExpr:
		c.countCall(e)
	case *ast.ArrayType:
		c.add("slices", 1, e)
	case *ast.MapType:
		c.add("maps", 1, e)
	case *ast.ChanType:
		c.add("channels", 1, e)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			c.add("receives", 1, e)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			c.add("cyclomaticcomplexity", 1, e)
		}
	}
}

var builtinCounts = map[string]string{"panic": "panics", "recover": "recovers", "close": "closes"}

func (c counter) countCall(call *ast.CallExpr) {
	c.add("funccalls", 1, call)
	if name, bare := call.Fun.(*ast.Ident); bare && builtinCounts[name.Name] != "" {
		c.add(builtinCounts[name.Name], 1, call)
	}
	if path := c.libraryOf(c.info.Uses[c.nameOf(call.Fun)]); path != "" {
		c.function.Library.add(path, 1, c.line(call.Pos()))
	}
}
