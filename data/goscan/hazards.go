package main

// What a benchmark's timed code does that is known to make times vary.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A hazard is worded by varscope; src/golang/review.c lists the kinds.
type hazard struct {
	Count  int           `json:"count"`  // of places in the source, each of which has one kind
	Places []hazardPlace `json:"places"` // the first few, the nearest to the benchmark first
}

type hazardPlace struct {
	What     string `json:"what"`
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

const mostHazardPlaces = 3

type site struct {
	kind, what string
	at         token.Pos
	source     *source
}

// The first that matches counts.
var hazardousCalls = []struct{ kind, names string }{
	{"randomness", "math/rand* crypto/rand.* hash/maphash.MakeSeed"},
	{"allocation", "sync.Get sync.Put fmt.Sprint* fmt.Errorf runtime.GC"},
	{"goroutines", "sync.Add sync.Done sync.Wait sync.Go sync.Signal sync.Broadcast testing.RunParallel runtime.Gosched " +
		"time.Sleep time.After* time.NewTimer time.NewTicker time.Tick"},
	{"locks", "sync.Lock sync.RLock sync.TryLock sync.Load* sync.Store sync.Delete sync/atomic.Add* sync/atomic.Swap* " +
		"sync/atomic.CompareAndSwap* sync/atomic.Store*"},
	{"io", "os.Open* os.Create* os.Read* os.Write* os.Stat os.Lstat os.Remove* os.Mkdir* os.Rename os.Sync os.Seek os.Pipe " +
		"io/ioutil.ReadFile io/ioutil.WriteFile io/ioutil.ReadDir io/ioutil.Temp* os/exec.* syscall.* database/sql.* " +
		"fmt.Print* log.Print* net.Dial* net.Listen* net.Lookup* net.Accept* net.Read* net.Write* net/rpc.Call " +
		"net/http.Do net/http.Post* net/http.RoundTrip path/filepath.Walk* path/filepath.Glob"},
}

// noteSite adds a piece of syntax to the node's sites, if it is a hazard.
func (l linker) noteSite(n ast.Node) {
	kind, what := "", ""
	switch n := n.(type) {
	case *ast.GoStmt:
		kind, what = "goroutines", "go"
	case *ast.SendStmt:
		kind, what = "goroutines", "<-"
	case *ast.UnaryExpr:
		if _, isLiteral := n.X.(*ast.CompositeLit); n.Op == token.AND && isLiteral {
			kind, what = "allocation", "&{}"
		} else if n.Op == token.ARROW {
			kind, what = "goroutines", "<-"
		}
	case *ast.RangeStmt:
		if _, isMap := underlying(l.info.TypeOf(n.X)).(*types.Map); isMap {
			kind, what = "randomness", "range map"
		}
	case *ast.CallExpr:
		kind, what = l.hazardOfCall(l.info.Uses[l.nameOf(n.Fun)])
	}
	if kind != "" {
		l.from.sites = append(l.from.sites, site{kind, what, n.Pos(), l.source})
	}
}

func (g *graph) hazardOfCall(callee types.Object) (kind, what string) {
	if _, isBuiltin := callee.(*types.Builtin); isBuiltin && among(callee.Name(), "make new append") {
		return "allocation", callee.Name()
	}
	function, _ := callee.(*types.Func)
	if function == nil || g.libraryOf(function) == "" {
		return "", ""
	}
	owner, name := function.Pkg().Name(), g.libraryOf(function)+"."+function.Name()
	if receiver := namedOf(receiverOf(function)); receiver != nil {
		owner = receiver.Obj().Name()
	}
	what = owner + "." + function.Name()
	if what == "http.Get" || what == "Client.Get" || strings.HasPrefix(name, "net/http/httptest.") && strings.HasSuffix(name, "Server") {
		return "io", what
	}
	for _, calls := range hazardousCalls {
		if among(name, calls.names) {
			return calls.kind, what
		}
	}
	return "", ""
}

// noteTimed links a driver's statement, or the parts of it that are no statements, to the timed code.
func (w *walker) noteTimed(statement ast.Stmt) {
	timed := linker{w.source, w.timed}
	if _, starts := statement.(*ast.GoStmt); starts && w.bench.timer != stopped {
		timed.noteSite(statement) // it runs beside the loop, wherever it starts
	}
	if w.loop == nil || w.bench.timer == stopped || w.givesUp(statement) {
		return
	}
	if w.parallel != nil {
		w.timed.sites = append(w.timed.sites, w.parallel.site)
	}
	switch s := statement.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.DeclStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt, *ast.ReturnStmt:
		ast.Walk(timed, s)
	case *ast.IfStmt:
		ast.Walk(timed, s.Cond)
	case *ast.RangeStmt:
		timed.noteSite(s)
		ast.Walk(timed, s.X)
	}
}

// reach gives the narrow graph from a node, the nearest first. An interface's call reaches the types in `used`,
// or with nil those that are reached themselves.
func (g *graph) reach(start *node, used map[int]bool) (nodes []*node, reached map[int]bool) {
	nodes, reached = []*node{start}, map[int]bool{}
	if used == nil {
		used = reached
	}
	add := func(number int) {
		if !reached[number] {
			reached[number] = true
			nodes = append(nodes, g.nodes[number])
		}
	}
	var waiting [][2]int
	for next := 0; next < len(nodes); next++ {
		for _, number := range nodes[next].Uses {
			add(number)
		}
		if waiting = append(waiting, nodes[next].Dispatch...); next+1 < len(nodes) {
			continue
		}
		for _, call := range waiting {
			if used[call[1]] {
				add(call[0])
			}
		}
	}
	return nodes, reached
}

// findHazards takes all that a benchmark reaches if its timed code is not known.
func (g *graph) findHazards(benchmark, timed *node) map[string]*hazard {
	nodes, used := g.reach(benchmark, nil)
	if timed != nil {
		nodes, _ = g.reach(timed, used)
	}
	byKind, seen := map[string]*hazard{}, map[token.Pos]bool{}
	for _, n := range nodes {
		for _, s := range n.sites {
			if seen[s.at] {
				continue
			}
			if seen[s.at] = true; byKind[s.kind] == nil {
				byKind[s.kind] = &hazard{}
			}
			r := byKind[s.kind]
			if r.Count++; r.Count <= mostHazardPlaces {
				r.Places = append(r.Places, hazardPlace{s.what, s.source.functionAround(s.at),
					g.project.relative(g.positions.File(s.at).Name()), g.line(s.at)})
			}
		}
	}
	return byKind
}

func (s *source) functionAround(at token.Pos) string {
	for _, declaration := range s.file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Pos() <= at && at < f.End() {
			return receiverPrefix(f) + f.Name.Name
		}
	}
	return ""
}
