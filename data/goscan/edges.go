package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
)

// A source is one type-checked file of the project.
type source struct {
	*graph
	file   *ast.File
	unit   *unit
	info   *types.Info
	usages map[types.Object]usage // nil until usesOf needs it
}

func (g *graph) addFile(file *ast.File, u *unit, info *types.Info) {
	s := &source{g, file, u, info, nil}
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			s.addFunction(declaration)
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				s.addSpec(spec, declaration.Tok)
			}
		}
	}
}

func (s *source) addFunction(declaration *ast.FuncDecl) {
	path := s.positions.File(declaration.Pos()).Name()
	code := &function{s, declaration.Type, declaration.Recv, declaration.Body, declaration.Name.Pos(), false}
	s.functions[code.key] = code
	function := s.node(code.key)
	function.Name = receiverPrefix(declaration) + declaration.Name.Name
	function.Package = s.project.importPath(s.unit.folder)
	function.File = s.project.relative(path)
	function.Line = s.line(declaration.Pos())
	function.Benchmark = isTest(path) && within(path, s.project.scanned) && isBenchmark(declaration)
	if function.Benchmark {
		s.benchmarks = append(s.benchmarks, code)
	}
	s.countFunction(function, declaration)
	if declaration.Body != nil {
		ast.Walk(linker{s, function}, declaration.Body)
	}
}

func (s *source) addSpec(spec ast.Spec, keyword token.Token) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		s.declareType(spec)
	case *ast.ValueSpec:
		if keyword != token.VAR {
			return
		}
		for i, name := range spec.Names {
			if len(spec.Values) == len(spec.Names) {
				s.declareGlobal(name, spec.Values[i])
				ast.Walk(linker{s, s.node(name.Pos())}, spec.Values[i])
			} else if len(spec.Values) > 0 {
				ast.Walk(linker{s, s.node(name.Pos())}, spec.Values[0])
			}
		}
	}
}

func (s *source) declareType(spec *ast.TypeSpec) {
	if name := s.info.Defs[spec.Name]; name != nil && !spec.Assign.IsValid() {
		if named, ok := name.Type().(*types.Named); ok && !types.IsInterface(named) {
			s.declared = append(s.declared, named)
		}
	}
}

// receiverPrefix gives "Reader." for a method of Reader, *Reader or Reader[T].
func receiverPrefix(declaration *ast.FuncDecl) (prefix string) {
	if declaration.Recv != nil && len(declaration.Recv.List) > 0 {
		ast.Inspect(declaration.Recv.List[0].Type, func(n ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && prefix == "" {
				prefix = name.Name + "."
			}
			return true
		})
	}
	return prefix
}

var (
	benchmarkName      = regexp.MustCompile(`^Benchmark($|\P{Ll})`)
	benchmarkParameter = regexp.MustCompile(`^\*([^.]+\.)?B$`)
	printingMethod     = regexp.MustCompile(`^(Fatal|Error|Log|Skip)f?$`)
)

// isBenchmark goes by spelling, as `go test` does.
func isBenchmark(declaration *ast.FuncDecl) bool {
	signature := declaration.Type
	return declaration.Recv == nil && benchmarkName.MatchString(declaration.Name.Name) &&
		signature.TypeParams.NumFields() == 0 && signature.Results.NumFields() == 0 &&
		signature.Params.NumFields() == 1 &&
		benchmarkParameter.MatchString(types.ExprString(signature.Params.List[0].Type))
}

// nameOf gives the name in `name`, `x.name` or a generic `name[T]`, else nil.
func (s *source) nameOf(expression ast.Expr) *ast.Ident {
	switch e := expression.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexListExpr:
		return s.nameOf(e.X)
	case *ast.IndexExpr:
		if s.info.Types[e.Index].IsType() {
			return s.nameOf(e.X)
		}
	}
	return nil
}

func unparenthesized(expression ast.Expr) ast.Expr {
	if inner, ok := expression.(*ast.ParenExpr); ok {
		return unparenthesized(inner.X)
	}
	return expression
}

// A linker adds the edges that leave one node.
type linker struct {
	*source
	from *node
}

func (l linker) Visit(n ast.Node) ast.Visitor {
	l.noteSite(n)
	if expression, ok := n.(ast.Expr); ok {
		l.useType(l.info.TypeOf(expression))
		if l.useFunction(expression) {
			l.offerValue(l.functionNode(expression), l.info.TypeOf(expression))
			return nil
		}
	}
	switch n := n.(type) {
	case *ast.CallExpr:
		l.linkCall(n)
		return nil
	case *ast.TypeSpec:
		l.declareType(n)
	case *ast.Ident:
		if variable, ok := l.info.Uses[n].(*types.Var); ok && l.owns(variable) &&
			variable.Parent() == variable.Pkg().Scope() {
			l.guess(l.from, l.node(variable.Pos()))
		}
	}
	return l
}

// functionNamed gives the declared function or method that an expression names, or nil.
func (l linker) functionNamed(expression ast.Expr) *types.Func {
	function, _ := l.info.Uses[l.nameOf(expression)].(*types.Func)
	return function
}

// functionNode gives the node of a function literal or a function's name, or nil.
func (l linker) functionNode(expression ast.Expr) *node {
	if literal, ok := expression.(*ast.FuncLit); ok {
		return l.node(literal.Pos())
	}
	function := l.functionNamed(expression)
	if function == nil {
		return nil
	}
	if selector, ok := expression.(*ast.SelectorExpr); ok && l.info.Selections[selector] != nil {
		return l.target(function, l.info.Selections[selector].Recv())
	}
	return l.target(function, nil)
}

// useFunction links a function literal or a function's name, with all inside it. It tells whether it was one.
func (l linker) useFunction(expression ast.Expr) bool {
	if literal, ok := expression.(*ast.FuncLit); ok {
		ast.Walk(linker{l.source, l.node(literal.Pos())}, literal.Body)
	} else if l.functionNamed(expression) == nil {
		return false
	}
	l.use(l.from, l.functionNode(expression))
	switch e := expression.(type) {
	case *ast.SelectorExpr:
		ast.Walk(l, e.X)
	case *ast.IndexExpr:
		ast.Walk(l, e.Index)
	case *ast.IndexListExpr:
		for _, index := range e.Indices {
			ast.Walk(l, index)
		}
	}
	return true
}

func (l linker) useType(t types.Type) {
	named := namedOf(t)
	if named == nil || !l.owns(named.Obj()) || types.IsInterface(named) {
		return
	}
	used := l.node(named.Obj().Pos())
	l.use(l.from, used)
	printing := l.node(printingKey(l.unit.folder))
	if !l.edges[edge{printing, used, true}] {
		l.guess(printing, used)
		l.printed = append(l.printed, printedType{printing, named})
	}
}

func (l linker) linkCall(call *ast.CallExpr) {
	l.useType(l.info.TypeOf(call))
	callee := unparenthesized(call.Fun)
	if !l.useFunction(callee) {
		ast.Walk(l, callee)
		if l.info.Types[callee].IsValue() {
			l.guess(l.from, l.signatureHub(l.info.TypeOf(callee)))
		}
	}
	for _, argument := range call.Args {
		ast.Walk(l, argument)
	}
	if function := l.functionNamed(callee); function != nil && !l.owns(function) {
		l.linkOutsideCall(call, function)
	}
}

// linkOutsideCall stands in for the code of libraries and dependencies, which may call back into the project.
func (l linker) linkOutsideCall(call *ast.CallExpr, function *types.Func) {
	library := l.libraryOf(function)
	switch {
	case library == "testing" && function.Name() == "RunParallel" && len(call.Args) == 1:
		parallel := l.node(parallelKey(l.unit.folder))
		l.guess(l.from, parallel)
		l.guess(parallel, l.functionNode(unparenthesized(call.Args[0])))
	case library == "fmt", library == "log", library == "testing" && printingMethod.MatchString(function.Name()):
		l.guess(l.from, l.node(printingKey(l.unit.folder)))
	}
	// What takes an interface is assumed to call its methods, as sort.Sort does.
	signature, _ := function.Type().(*types.Signature)
	for i, argument := range call.Args {
		wanted, given := interfaceOf(parameterType(signature, i)), l.info.TypeOf(argument)
		if wanted == nil || namedOf(given) == nil || types.IsInterface(given) {
			continue
		}
		for m := 0; m < wanted.NumMethods(); m++ {
			if method := findMethod(given, wanted.Method(m).Pkg(), wanted.Method(m).Name()); method != nil {
				l.use(l.from, l.target(method, nil))
			}
		}
	}
}

func parameterType(signature *types.Signature, index int) types.Type {
	if signature == nil {
		return nil
	}
	last := signature.Params().Len() - 1
	if signature.Variadic() && index >= last {
		if slice, ok := signature.Params().At(last).Type().(*types.Slice); ok {
			return slice.Elem()
		}
	} else if index <= last {
		return signature.Params().At(index).Type()
	}
	return nil
}
