package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A tally is how often each thing occurs in a function.
type tally map[string]int

// A counter counts one function as the published data of Laaber et al. does. Several rules look like
// oversights, but a model trained on that data is valid only if they are kept. doc/methods/features.md lists them.
type counter struct {
	*source
	function *node
	inLoop   bool
}

func (s *source) countFunction(function *node, declaration *ast.FuncDecl) {
	function.Counts, function.Library = tally{}, tally{}
	c := counter{source: s, function: function}
	lastDeclaration := s.file.Decls[len(s.file.Decls)-1]
	c.add("pkgfiles", s.unit.fileCount)
	c.add("fileloc", s.line(lastDeclaration.End())-s.line(s.file.Package)+1)
	c.add("namelength", len(declaration.Name.Name))
	c.add("parameters", len(declaration.Type.Params.List))
	if results := declaration.Type.Results; results != nil {
		c.add("returns", len(results.List))
	}
	c.add("cyclomaticcomplexity", 1)
	if declaration.Body != nil {
		c.add("loc", s.line(declaration.End())-s.line(declaration.Pos()))
		ast.Walk(c, declaration.Body)
	}
}

func (c counter) add(name string, amount int) {
	c.function.Counts[name] += amount
}

func (c counter) addBranches(name string, amount int) {
	c.add(name, amount)
	c.add("cyclomaticcomplexity", amount)
}

func (c counter) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.ForStmt:
		c.countLoop(n.Body, n.Init, n.Cond, n.Post)
		return nil
	case *ast.RangeStmt:
		c.countChannelRange(n)
		c.countLoop(n.Body, n.Key, n.Value, n.X)
		return nil
	case ast.Stmt:
		c.countStatement(n)
	case ast.Expr:
		c.countExpression(n)
	}
	return c
}

func (c counter) countLoop(body *ast.BlockStmt, header ...ast.Node) {
	c.addBranches("loops", 1)
	if c.inLoop {
		c.add("nestedloops", 1)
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
			c.add("concrranges", 1)
		}
	}
}

func (c counter) countStatement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.IfStmt:
		c.addBranches("ifelses", 1)
	case *ast.SwitchStmt:
		c.add("switches", 1)
		c.addBranches("switchcases", len(s.Body.List))
	case *ast.TypeSwitchStmt:
		c.add("cyclomaticcomplexity", len(s.Body.List))
	case *ast.SelectStmt:
		c.add("selects", 1)
		c.addBranches("selectcases", len(s.Body.List))
	case *ast.SendStmt:
		c.add("sends", 1)
	case *ast.GoStmt:
		c.add("gos", 1)
	case *ast.DeferStmt:
		c.add("defers", 1)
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
			c.add("variables", len(first.Names))
		}
	}
}

func (c counter) countDefinition(definition *ast.AssignStmt) {
	for _, value := range definition.Rhs {
		switch value := value.(type) {
		case *ast.BasicLit:
			c.add("variables", 1)
		case *ast.UnaryExpr:
			if value.Op == token.ARROW {
				c.add("variables", 1)
			} else if value.Op == token.AND {
				c.add("pointers", 1)
			}
		}
	}
}

func (c counter) countExpression(expression ast.Expr) {
	switch e := expression.(type) {
	case *ast.CallExpr:
		c.countCall(e)
	case *ast.ArrayType:
		c.add("slices", 1)
	case *ast.MapType:
		c.add("maps", 1)
	case *ast.ChanType:
		c.add("channels", 1)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			c.add("receives", 1)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			c.add("cyclomaticcomplexity", 1)
		}
	}
}

var builtinCounts = map[string]string{"panic": "panics", "recover": "recovers", "close": "closes"}

func (c counter) countCall(call *ast.CallExpr) {
	c.add("funccalls", 1)
	if name, bare := call.Fun.(*ast.Ident); bare && builtinCounts[name.Name] != "" {
		c.add(builtinCounts[name.Name], 1)
	}
	if path := c.libraryOf(c.info.Uses[c.nameOf(call.Fun)]); path != "" {
		c.function.Library[path]++
	}
}
