package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A node is a declared function, which has counts, or something that only passes reachability on: a function
// literal, a package variable, a type, or a hub that stands for all that some kind of call might reach.
//
// The edges make two graphs. The narrow one follows Uses, and Dispatch where the type is reached too.
// The wide one, which imitates the pointer analysis behind the published data, follows every edge.
type node struct {
	Name      string `json:"name,omitempty"`
	Package   string `json:"package,omitempty"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Benchmark bool   `json:"benchmark,omitempty"`
	Counts    tally  `json:"counts,omitempty"`
	Library   tally  `json:"library,omitempty"` // calls, by the standard package that declares the name

	Uses     []int    `json:"uses,omitempty"`
	Dispatch [][2]int `json:"dispatch,omitempty"` // a method, and the type that has it
	Guesses  []int    `json:"guesses,omitempty"`

	// Of a benchmark.
	Problems  []problem          `json:"problems,omitempty"`
	Hazards   map[string]*hazard `json:"hazards,omitempty"`
	Unchecked bool               `json:"unchecked,omitempty"` // runs are not to look for problems

	number int
	sites  []site
}

// Keys of hubs. Nodes for things in the source have their token.Pos as key, which all instances of a
// generic share.
type (
	parallelKey string // the functions passed to RunParallel in a folder
	printingKey string // the methods that printing a value might call, for a folder
	methodKey   struct {
		owner *types.Interface
		id    string
	}
)

type edge struct {
	from, to *node
	guess    bool
}

type graph struct {
	project   *project
	positions *token.FileSet
	nodes     []*node
	byKey     map[any]*node
	edges     map[edge]bool

	// What link needs, in the order met, so that every run prints the same.
	declared   []*types.Named
	methods    []interfaceMethod
	printed    []printedType
	signatures map[[2]int][]signatureHub // by the numbers of parameters and results

	// What checkBenchmark needs, and what it has worked out.
	benchmarks []*function
	functions  map[token.Pos]*function
	globals    map[token.Pos]value
	purities   map[*ast.BlockStmt]purity
	inPlace    map[*ast.BlockStmt]inPlace
	lines      map[*token.File][]string
}

func newGraph(project *project) *graph {
	return &graph{project: project, positions: token.NewFileSet(), byKey: map[any]*node{}, edges: map[edge]bool{},
		signatures: map[[2]int][]signatureHub{}, functions: map[token.Pos]*function{}, globals: map[token.Pos]value{},
		purities: map[*ast.BlockStmt]purity{}, inPlace: map[*ast.BlockStmt]inPlace{}, lines: map[*token.File][]string{}}
}

func (g *graph) node(key any) *node {
	if g.byKey[key] == nil {
		g.byKey[key] = &node{number: len(g.nodes)}
		g.nodes = append(g.nodes, g.byKey[key])
	}
	return g.byKey[key]
}

// use adds an edge to both graphs. It does nothing if `to` is nil.
func (g *graph) use(from, to *node) {
	if e := (edge{from, to, false}); to != nil && !g.edges[e] {
		g.edges[e] = true
		from.Uses = append(from.Uses, to.number)
	}
}

// guess adds an edge to the wide graph alone.
func (g *graph) guess(from, to *node) {
	if e := (edge{from, to, true}); to != nil && !g.edges[e] {
		g.edges[e] = true
		from.Guesses = append(from.Guesses, to.number)
	}
}

// owns tells whether the project declares an object. The loader gives each package its folder as path.
func (g *graph) owns(object types.Object) bool {
	return object != nil && object.Pkg() != nil && g.project.owns(object.Pkg().Path())
}

// libraryOf gives the import path of the standard package that declares an object, or "".
func (g *graph) libraryOf(object types.Object) string {
	if object == nil || object.Pkg() == nil || !within(object.Pkg().Path(), g.project.standard) {
		return ""
	}
	return strings.TrimPrefix(object.Pkg().Path(), g.project.standard+"/")
}

// line ignores //line comments, which point into files that the scan has not read.
func (g *graph) line(position token.Pos) int {
	return g.positions.PositionFor(position, false).Line
}

// target gives the node that calling a function reaches, or nil outside the project. For an interface's
// method, `receiver` may be a wider interface through which it is called.
func (g *graph) target(function *types.Func, receiver types.Type) *node {
	if signature, _ := function.Type().(*types.Signature); signature != nil && signature.Recv() != nil {
		if owner, abstract := signature.Recv().Type().Underlying().(*types.Interface); abstract {
			if wider := interfaceOf(receiver); wider != nil {
				owner = wider
			}
			return g.methodHub(owner, function)
		}
	}
	if !g.owns(function) {
		return nil
	}
	return g.node(function.Pos())
}
