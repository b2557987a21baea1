package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/types"
	"path/filepath"
	"runtime"
	"sort"
	"strings"
	"sync"
)

// A unit is the files of one folder that share a package name. An external test package is a unit of its own.
type unit struct {
	folder, name   string
	sources, tests []*ast.File
	fileCount      int // with those that do not parse
	types          *types.Package
	checker        *types.Checker
	checking       bool
}

// A loader type-checks packages from source, past every error. Of dependencies it reads only declarations.
type loader struct {
	project *project
	context build.Context
	graph   *graph
	units   map[string][]*unit // by folder, the importable one first
	missing map[string]bool
}

func newLoader(project *project, context build.Context, graph *graph) *loader {
	return &loader{project, context, graph, map[string][]*unit{}, map[string]bool{}}
}

func (l *loader) loadProject() {
	// Never touched, so it takes no memory. It spares a small project most collections, which would free little.
	defer runtime.KeepAlive(make([]byte, 64<<20))
	folders := l.project.folders
	emit(record{Packages: len(folders)})
	// Test files join their package only once every package is checked: two packages' tests may import
	// each other's package, and a second copy of a package would have types of its own.
	for _, folder := range folders {
		for _, u := range l.read(folder) {
			if len(u.sources) > 0 {
				l.checkSources(u)
			}
		}
		emit(record{Checked: 1})
	}
	for _, folder := range folders {
		for _, u := range l.read(folder) {
			l.checkSources(u)
			l.check(u, u.tests)
		}
	}
}

type parsedFile struct {
	syntax *ast.File // nil if build constraints leave it out
	err    error
}

func (l *loader) parse(paths []string) []parsedFile {
	files := make([]parsedFile, len(paths))
	slots := make(chan struct{}, runtime.NumCPU())
	var group sync.WaitGroup
	for i, path := range paths {
		slots <- struct{}{}
		group.Add(1)
		go func(file *parsedFile, path string) {
			defer func() { <-slots; group.Done() }()
			// A header that cannot be read fails again in the parser, which says where.
			if wanted, err := l.context.MatchFile(filepath.Split(path)); wanted || err != nil {
				file.syntax, file.err = parser.ParseFile(l.graph.positions, path, nil, parser.SkipObjectResolution)
			}
		}(&files[i], path)
	}
	group.Wait()
	return files
}

// read parses a folder, once.
func (l *loader) read(folder string) []*unit {
	if units, found := l.units[folder]; found {
		return units
	}
	owned := l.project.owns(folder)
	var paths []string
	for _, path := range goFiles(folder) {
		if owned || !isTest(path) {
			paths = append(paths, path)
		}
	}
	var units []*unit
	byName := map[string]*unit{}
	for i, file := range l.parse(paths) {
		if file.err != nil && owned {
			l.reportBadFile(paths[i], file.err)
		}
		if file.syntax == nil || !l.context.CgoEnabled && usesCgo(file.syntax) {
			continue
		}
		name := file.syntax.Name.Name
		if byName[name] == nil {
			byName[name] = &unit{folder: folder, name: name}
			units = append(units, byName[name])
		}
		byName[name].add(paths[i], file, owned)
	}
	sort.SliceStable(units, func(i, j int) bool { return units[i].rank() > units[j].rank() })
	l.units[folder] = units
	return units
}

func (u *unit) add(path string, file parsedFile, owned bool) {
	u.fileCount++
	switch {
	case file.err != nil && owned:
	case isTest(path):
		u.tests = append(u.tests, file.syntax)
	default:
		u.sources = append(u.sources, file.syntax)
	}
}

// rank puts a folder's package before its external tests and any stray program.
func (u *unit) rank() int {
	if u.name == "main" || strings.HasSuffix(u.name, "_test") {
		return len(u.sources) - u.fileCount - 1
	}
	return len(u.sources)
}

func usesCgo(file *ast.File) bool {
	for _, spec := range file.Imports {
		if spec.Path.Value == `"C"` {
			return true
		}
	}
	return false
}

func (l *loader) reportBadFile(path string, err error) {
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		l.project.reportUnreadable(path, err)
		return
	}
	first := list[0]
	report("syntax", fmt.Sprintf("%s:%d:%d", l.project.relative(path), first.Pos.Line, first.Pos.Column), first.Msg)
}

// checkSources type-checks a unit without its tests, once.
func (l *loader) checkSources(u *unit) {
	if u.types != nil {
		return
	}
	u.types = types.NewPackage(u.folder, u.name)
	config := &types.Config{
		Importer:         importer{l, u.folder},
		Error:            func(error) {},
		FakeImportC:      true,
		IgnoreFuncBodies: !l.project.owns(u.folder),
		Sizes:            types.SizesFor("gc", l.context.GOARCH),
	}
	u.checker = types.NewChecker(config, l.graph.positions, u.types, &types.Info{})
	u.checking = true
	l.check(u, u.sources)
	u.checking = false
	u.sources = nil
}

// check adds files to a unit's package and, if they are the project's, to the graph.
func (l *loader) check(u *unit, files []*ast.File) {
	if len(files) == 0 {
		return
	}
	if !l.project.owns(u.folder) {
		l.runChecker(u, files)
		u.checker = nil // and with it the syntax
		return
	}
	*u.checker.Info = types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	l.runChecker(u, files)
	info := *u.checker.Info
	for _, file := range files {
		l.graph.addFile(file, u, &info)
	}
	*u.checker.Info = types.Info{}
}

// runChecker survives go/types, which can panic on code that is broken, or newer than it.
func (l *loader) runChecker(u *unit, files []*ast.File) {
	defer func() {
		if cause := recover(); cause != nil {
			report("unchecked", l.project.relative(u.folder), fmt.Sprint(cause))
		}
	}()
	u.checker.Files(files)
}

type importer struct {
	*loader
	from string
}

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	folder := i.project.locate(path, i.from)
	if folder == "" && i.project.owns(i.from) && !i.missing[path] {
		i.missing[path] = true
		report("missing", path, "")
	}
	if folder == "" || len(i.read(folder)) == 0 {
		return nil, errors.New("not found")
	}
	u := i.read(folder)[0]
	if u.checking {
		return nil, errors.New("import cycle")
	}
	i.checkSources(u)
	u.types.MarkComplete()
	return u.types, nil
}
