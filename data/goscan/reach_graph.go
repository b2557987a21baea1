package main

// What a benchmark can reach, by the rule of a linker that drops dead code. A declaration reaches every
// function, method, variable, constant and type that it names. A type reaches those of its methods that some
// interface of the program could call, or that reflection could.

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A reachMethod is a name, with the numbers of parameters and results.
type reachMethod struct {
	name  string
	shape [2]int
}

type reachDeclaration struct {
	name        string // the same in both checkouts
	digest      string // of its syntax, without comments or layout
	uses        []token.Pos
	methods     []*reachDeclaration // of a type
	method      reachMethod         // of a method
	benchmark   string              // its function's name, if it is one
	alwaysCount bool                // it runs at the start, or code that is not Go may use it
}

type reachProgram struct {
	loader           *reachLoader
	root, folder     string
	linked           string // the packages' folders
	declarations     []*reachDeclaration
	benchmarks       map[string]*reachDeclaration
	otherFiles       map[string]bool // assembly, C and embedded ones, from the root
	words            []string
	interfaceMethods map[reachMethod]bool
	reflects         bool
	linksNames       bool
	startsPrograms   bool // which may be built from any source in the checkout
}

func newReachProgram(loader *reachLoader, root, folder string) *reachProgram {
	return &reachProgram{loader: loader, root: root, folder: filepath.Join(root, folder),
		benchmarks: map[string]*reachDeclaration{}, otherFiles: map[string]bool{},
		interfaceMethods: map[reachMethod]bool{{"Error", [2]int{0, 1}}: true}}
}

func (p *reachProgram) add(added *reachPackage) {
	for method := range added.interfaceMethods {
		p.interfaceMethods[method] = true
	}
	p.reflects = p.reflects || added.reflects
	p.linksNames = p.linksNames || added.linksNames
	for _, path := range added.Imports {
		p.startsPrograms = p.startsPrograms || within(added.Dir, p.root) && (path == "os/exec" || path == "plugin")
	}
	p.words = append(p.words, added.words...)
	p.declarations = append(p.declarations, added.declarations...)
	for _, declaration := range added.declarations {
		if declaration.benchmark != "" && added.Dir == p.folder {
			p.benchmarks[declaration.benchmark] = declaration
		}
	}
	for _, names := range [][]string{added.CgoFiles, added.SFiles, added.CFiles, added.CXXFiles, added.HFiles,
		added.FFiles, added.MFiles, added.SysoFiles, added.SwigFiles, added.SwigCXXFiles, added.EmbedFiles,
		added.TestEmbedFiles, added.XTestEmbedFiles} {
		for _, name := range names {
			p.otherFiles[strings.TrimPrefix(filepath.Join(added.Dir, name), p.root+"/")] = true
		}
	}
}

// reach gives the digests, by name, of all that the start of the program and `benchmark`, or nil, can reach.
func (p *reachProgram) reach(benchmark *reachDeclaration) map[string]string {
	digests := map[string]string{}
	seen := map[*reachDeclaration]bool{nil: true}
	var visit func(*reachDeclaration)
	visit = func(declaration *reachDeclaration) {
		if seen[declaration] {
			return
		}
		seen[declaration] = true
		for _, position := range declaration.uses {
			visit(p.loader.declared[position])
		}
		for _, method := range declaration.methods {
			if p.interfaceMethods[method.method] || p.reflects && token.IsExported(method.method.name) {
				visit(method)
			}
		}
	}
	visit(benchmark)
	for _, declaration := range p.declarations {
		if declaration.alwaysCount || p.linksNames {
			visit(declaration)
		}
	}
	// In the source's order, as several may be named init or _.
	for _, declaration := range p.declarations {
		if seen[declaration] {
			digests[declaration.name] += declaration.digest
		}
	}
	return digests
}

func reachMethodOf(name *ast.Ident, signature *ast.FuncType) reachMethod {
	return reachMethod{name.Name, [2]int{signature.Params.NumFields(), signature.Results.NumFields()}}
}

var reachWord = regexp.MustCompile(`[^/\\\s]+`)

// survey notes what needs no types.
func (p *reachPackage) survey(file *ast.File, owned bool) {
	if p.interfaceMethods == nil {
		p.interfaceMethods = map[reachMethod]bool{}
	}
	importsReflect := false
	for _, path := range p.Imports {
		importsReflect = importsReflect || path == "reflect"
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.InterfaceType:
			for _, field := range n.Methods.List {
				if signature, ok := field.Type.(*ast.FuncType); ok && len(field.Names) == 1 {
					p.interfaceMethods[reachMethodOf(field.Names[0], signature)] = true
				}
			}
		case *ast.CallExpr:
			if callee, ok := n.Fun.(*ast.SelectorExpr); ok && importsReflect {
				p.reflects = p.reflects || callee.Sel.Name == "Method" || callee.Sel.Name == "Methods"
			}
		case *ast.SelectorExpr:
			p.reflects = p.reflects || importsReflect && n.Sel.Name == "MethodByName"
		case *ast.BasicLit:
			if text, err := strconv.Unquote(n.Value); owned && err == nil && len(text) < 256 {
				p.words = append(p.words, reachWord.FindAllString(text, -1)...)
			}
		}
		return true
	})
	for _, group := range file.Comments {
		for _, comment := range group.List {
			p.linksNames = p.linksNames || owned && strings.HasPrefix(comment.Text, "//go:linkname")
		}
	}
}

// reachCalls tells whether setting a variable to this runs any code.
func reachCalls(node ast.Node, info *types.Info) (calls bool) {
	ast.Inspect(node, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && !info.Types[call.Fun].IsType() {
			calls = true
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction
	})
	return calls
}

// describe makes the declaration for `node`. `directives` are the compiler's, such as go:noinline.
func (l *reachLoader) describe(p *reachPackage, name string, node ast.Node, directives string, info *types.Info) *reachDeclaration {
	declaration := &reachDeclaration{name: p.types.Path() + "." + name}
	digest := sha256.New()
	fmt.Fprint(digest, directives)
	ast.Inspect(node, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); isComment {
			return false
		}
		fmt.Fprintf(digest, "%T %s;", n, reachDetail(n))
		if name, ok := n.(*ast.Ident); ok {
			if object := info.Defs[name]; object != nil {
				l.declared[object.Pos()] = declaration
			}
			if object := info.Uses[name]; object != nil && object.Pkg() != nil {
				declaration.uses = append(declaration.uses, object.Pos())
				fmt.Fprint(digest, object.Pkg().Path()) // what an import's name stands for
			}
		}
		return true
	})
	declaration.digest = string(digest.Sum(nil))
	p.declarations = append(p.declarations, declaration)
	return declaration
}

// reachDetail gives what a node holds apart from its children, with which of those are absent.
func reachDetail(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.BasicLit:
		return n.Value
	case *ast.BinaryExpr:
		return n.Op.String()
	case *ast.UnaryExpr:
		return n.Op.String()
	case *ast.AssignStmt:
		return fmt.Sprint(n.Tok, len(n.Lhs))
	case *ast.IncDecStmt:
		return n.Tok.String()
	case *ast.BranchStmt:
		return n.Tok.String()
	case *ast.GenDecl:
		return n.Tok.String()
	case *ast.RangeStmt:
		return n.Tok.String()
	case *ast.ChanType:
		return fmt.Sprint(n.Dir)
	case *ast.CallExpr:
		return fmt.Sprint(n.Ellipsis.IsValid())
	case *ast.TypeSpec:
		return fmt.Sprint(n.Assign.IsValid())
	case *ast.ValueSpec:
		return fmt.Sprint(len(n.Names), len(n.Values))
	case *ast.CompositeLit:
		return fmt.Sprint(n.Type == nil)
	case *ast.SliceExpr:
		return fmt.Sprint(n.Low == nil, n.High == nil, n.Max == nil)
	case *ast.ForStmt:
		return fmt.Sprint(n.Init == nil, n.Cond == nil, n.Post == nil)
	case *ast.CommClause:
		return fmt.Sprint(n.Comm == nil)
	}
	return ""
}

// reachDirectives gives those that stand between two places. A blank line may part them from their declaration.
func reachDirectives(file *ast.File, from, to token.Pos) (text string) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() >= from && comment.Pos() < to && strings.HasPrefix(comment.Text, "//go:") &&
				!strings.HasPrefix(comment.Text, "//go:generate") {
				text += comment.Text + "\n"
			}
		}
	}
	return text
}

func (l *reachLoader) declareFunction(p *reachPackage, function *ast.FuncDecl, directives string, info *types.Info) *reachDeclaration {
	name := receiverPrefix(function) + function.Name.Name
	declaration := l.describe(p, name, function, directives, info)
	declaration.alwaysCount = name == "init" || name == "TestMain"
	declaration.method = reachMethodOf(function.Name, function.Type)
	if isTest(l.positions.File(function.Pos()).Name()) && isBenchmark(function) {
		declaration.benchmark = name
	}
	return declaration
}

func (l *reachLoader) declareGroup(p *reachPackage, group *ast.GenDecl, directives string, info *types.Info) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			l.describe(p, spec.Name.Name, spec, directives, info)
		case *ast.ValueSpec:
			if group.Tok == token.CONST { // iota ties them together
				l.describe(p, spec.Names[0].Name, group, directives, info)
				return
			}
			l.describe(p, spec.Names[0].Name, spec, directives, info).alwaysCount = reachCalls(spec, info)
		}
	}
}

func (l *reachLoader) declare(p *reachPackage, files []*ast.File, info *types.Info) {
	receivers := map[*reachDeclaration]*types.Named{}
	for _, file := range files {
		// Those above the package clause, such as go:debug, hold for the whole program.
		if header := reachDirectives(file, 0, file.Package); strings.Contains(header, "//go:debug") {
			l.describe(p, "go:debug", file.Name, header, info).alwaysCount = true
		}
		end := file.Package
		for _, node := range file.Decls {
			directives := reachDirectives(file, end, node.End())
			end = node.End()
			if group, ok := node.(*ast.GenDecl); ok {
				l.declareGroup(p, group, directives, info)
			} else if function, ok := node.(*ast.FuncDecl); ok {
				declaration := l.declareFunction(p, function, directives, info)
				if method, ok := info.Defs[function.Name].(*types.Func); ok && function.Recv != nil {
					receivers[declaration] = namedOf(method.Type().(*types.Signature).Recv().Type())
				}
			}
		}
	}
	for method, named := range receivers {
		owner := l.declared[named.Obj().Pos()]
		owner.methods = append(owner.methods, method)
	}
	p.markForeignUses()
}

// markForeignUses assumes that C uses all of its package, and assembly whatever it names.
func (p *reachPackage) markForeignUses() {
	assembly := ""
	for _, name := range append(p.SFiles, p.HFiles...) {
		text, _ := os.ReadFile(filepath.Join(p.Dir, name)) // the compiler will say what is wrong
		assembly += string(text)
	}
	all := len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0 || strings.Contains(assembly, "go_asm.h")
	for _, declaration := range p.declarations {
		name := strings.TrimPrefix(declaration.name, p.types.Path()+".")
		declaration.alwaysCount = declaration.alwaysCount || all || strings.Contains(assembly, "·"+name)
	}
}
