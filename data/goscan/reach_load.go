package main

// Loads a test binary's packages exactly as the go command chooses them. Unlike a scan, it gives up at the
// first error, since what it cannot follow must be measured.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"sort"
	"strings"
)

// A reachPackage starts with what "go list" tells of it.
type reachPackage struct {
	ImportPath, Dir, Name                                       string
	GoFiles, CgoFiles, Imports, EmbedFiles                      []string
	SFiles, CFiles, CXXFiles, HFiles, FFiles, MFiles, SysoFiles []string
	SwigFiles, SwigCXXFiles, TestEmbedFiles, XTestEmbedFiles    []string
	ImportMap                                                   map[string]string

	types            *types.Package
	declarations     []*reachDeclaration // only of a package in a checkout
	words            []string            // of its string literals, likewise
	interfaceMethods map[reachMethod]bool
	reflects         bool // it may call a method by its name or number
	linksNames       bool // with go:linkname
}

type reachLoader struct {
	roots     [2]string
	tags      string
	positions *token.FileSet
	packages  map[string]*reachPackage // by folder and import path, which names any test that it is built for
	declared  map[token.Pos]*reachDeclaration
}

func newReachLoader(roots [2]string, tags string) *reachLoader {
	return &reachLoader{roots, tags, token.NewFileSet(), map[string]*reachPackage{}, map[token.Pos]*reachDeclaration{}}
}

// enterGoPath has a command see its folder under that import path, through a link in an empty tree. Without
// go.mod, a project finds its own packages only so.
func enterGoPath(command *exec.Cmd, tree, importPath string) error {
	folder, path := command.Dir, importPath
	for path != "." && filepath.Base(folder) == filepath.Base(path) {
		folder, path = filepath.Dir(folder), filepath.Dir(path)
	}
	usual, err := exec.Command("go", "env", "GOPATH").Output()
	if err != nil {
		return err
	}
	link := filepath.Join(tree, "src", path)
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	command.Dir = filepath.Join(tree, "src", importPath)
	command.Env = append(os.Environ(), "GOPATH="+tree+":"+strings.TrimSpace(string(usual)), "PWD="+command.Dir)
	return os.Symlink(folder, link)
}

// list gives each package after those that it imports. Only a package outside a module has an importPath.
func (l *reachLoader) list(folder, importPath string) (packages []*reachPackage, err error) {
	command := exec.Command("go", "list", "-deps", "-test", "-json")
	if l.tags != "" {
		command.Args = append(command.Args, "-tags="+l.tags)
	}
	var complaint bytes.Buffer
	command.Dir, command.Stderr = folder, &complaint
	if importPath != "" {
		tree, err := os.MkdirTemp("", "varscope-gopath-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(tree)
		if err := enterGoPath(command, tree, importPath); err != nil {
			return nil, err
		}
	}
	text, err := command.Output()
	if err != nil {
		first, _, _ := strings.Cut(complaint.String()+err.Error(), "\n")
		return nil, errors.New(first)
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); err == nil && decoder.More(); {
		p := &reachPackage{}
		if err = decoder.Decode(p); importPath != "" {
			p.Dir = realPath(p.Dir)
		}
		packages = append(packages, p)
	}
	return packages, err
}

type reachImporter struct {
	from   *reachPackage
	byPath map[string]*reachPackage
}

func (i reachImporter) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if mapped := i.from.ImportMap[path]; mapped != "" {
		path = mapped
	}
	if i.byPath[path] == nil {
		return nil, errors.New("not found")
	}
	return i.byPath[path].types, nil
}

// check parses and type-checks a package. Of one outside the checkout, only declarations matter.
func (l *reachLoader) check(p *reachPackage, root string, byPath map[string]*reachPackage) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", p.ImportPath, cause)
		}
	}()
	owned := within(p.Dir, root)
	var files []*ast.File
	for _, name := range append(p.GoFiles, p.CgoFiles...) {
		file, err := parser.ParseFile(l.positions, filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
		p.survey(file, owned)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{},
		Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{Importer: reachImporter{p, byPath}, Error: func(error) {}, FakeImportC: true,
		IgnoreFuncBodies: !owned, Sizes: types.SizesFor("gc", build.Default.GOARCH)}
	path, _, _ := strings.Cut(p.ImportPath, " ")
	p.types, err = config.Check(path, l.positions, files, info)
	if !owned {
		return nil
	}
	if err == nil {
		l.declare(p, files, info)
	}
	return err
}

func (l *reachLoader) load(root, folder, importPath string) (*reachProgram, error) {
	listed, err := l.list(filepath.Join(root, folder), importPath)
	if err != nil {
		return nil, err
	}
	// The test's main package comes last. What it does not import, however indirectly, is not linked.
	wanted := map[string]bool{}
	for i := len(listed) - 1; i >= 0; i-- {
		if p := listed[i]; wanted[p.ImportPath] || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") {
			for _, path := range p.Imports {
				wanted[path] = true
			}
		}
	}
	program := newReachProgram(l, root, folder)
	byPath := map[string]*reachPackage{}
	var linked []string
	for _, p := range listed {
		if !wanted[p.ImportPath] {
			continue
		}
		key := p.Dir + " " + p.ImportPath
		if l.packages[key] == nil {
			if err := l.check(p, root, byPath); err != nil {
				return nil, errors.New(strings.ReplaceAll(err.Error(), root+"/", ""))
			}
			l.packages[key] = p
		}
		byPath[p.ImportPath] = l.packages[key]
		program.add(l.packages[key])
		linked = append(linked, strings.TrimPrefix(p.Dir, root))
	}
	sort.Strings(linked)
	program.linked = strings.Join(linked, "\n")
	return program, nil
}
