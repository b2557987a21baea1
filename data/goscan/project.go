package main

import (
	"errors"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strings"
)

// A project is the code that adds to features. It takes in the whole module and workspace around the scanned
// folder, so that a benchmark's features do not depend on which folder was named.
type project struct {
	scanned  string
	folders  []string // those with Go files, sorted
	modules  []*module
	standard string   // the standard library's source
	goPaths  []string // the src folders of GOPATH
	walked   map[string]bool
}

func findProject(scanned string, context *build.Context) *project {
	p := &project{scanned: scanned, standard: realPath(filepath.Join(context.GOROOT, "src")), walked: map[string]bool{}}
	p.findGoPaths(context.GOPATH)
	root := findAbove(scanned, "go.mod")
	p.walk(scanned)
	switch root {
	case "":
		p.addWithoutModule(context)
	case p.standard:
		// Each part of the standard library is a project of its own, which depends on the rest.
	default:
		p.walk(root)
		p.addReplacedParents(root)
	}
	p.addWorkspace(root)
	sort.Strings(p.folders)
	return p
}

// findGoPaths also recognises a tree that is laid out like GOPATH, such as Debian's /usr/share/gocode.
func (p *project) findGoPaths(list string) {
	for _, above := range ancestors(p.scanned) {
		parent := filepath.Dir(above)
		if filepath.Base(parent) == "src" && above != p.scanned && strings.Contains(filepath.Base(above), ".") {
			p.goPaths = append(p.goPaths, parent)
		}
	}
	for _, entry := range filepath.SplitList(list) {
		p.goPaths = append(p.goPaths, realPath(filepath.Join(entry, "src")))
	}
}

// walk adds the packages and modules in a folder and below it.
func (p *project) walk(folder string) {
	if p.walked[folder] {
		return
	}
	p.walked[folder] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		p.reportUnreadable(folder, err)
	}
	if isFile(filepath.Join(folder, "go.mod")) && folder != p.standard {
		p.modules = append(p.modules, readModule(folder))
	}
	if len(goFiles(folder)) > 0 {
		p.folders = append(p.folders, folder)
	}
	for _, entry := range entries {
		if entry.IsDir() && !ignored(entry.Name()) {
			p.walk(filepath.Join(folder, entry.Name()))
		}
	}
}

// addReplacedParents serves projects that keep their benchmarks in a nested module with "replace X => ../".
func (p *project) addReplacedParents(root string) {
	requires := readModule(root).requires
	for _, above := range ancestors(root) {
		for _, folder := range requires {
			if folder == above {
				p.walk(folder)
			}
		}
	}
}

func (p *project) addWorkspace(root string) {
	file, members := findWorkspace(p.scanned)
	belongs := false
	for _, member := range members {
		belongs = belongs || member == root || within(member, p.scanned)
	}
	if !belongs {
		return
	}
	for _, member := range members {
		p.walk(member)
	}
	for _, m := range p.modules {
		m.applyReplacements(file)
	}
}

// addWithoutModule finds the root and the import path of a project that has no go.mod. They come from its
// place in GOPATH, an import comment, or the way it imports its own packages.
func (p *project) addWithoutModule(context *build.Context) {
	imports := p.looseImports()
	m := &module{folder: p.scanned, path: filepath.Base(p.scanned)}
	if path := p.pathInGoPath(); path != "" {
		m.path = path
	} else if found, _ := context.ImportDir(p.scanned, build.ImportComment); found.ImportComment != "" {
		m.path = found.ImportComment
	} else if above := p.namedByImports(imports); above != nil {
		m = above
	} else if path := p.guessPath(imports, found); path != "" {
		m.path = path
	}
	// On these hosts a repository is HOST/OWNER/NAME.
	for hosted(m.path) && strings.Count(m.path, "/") > 2 && filepath.Base(m.path) == filepath.Base(m.folder) {
		m.folder, m.path = filepath.Dir(m.folder), filepath.Dir(m.path)
	}
	p.modules = append(p.modules, m)
	p.walk(m.folder)
}

func hosted(path string) bool {
	return within(path, "github.com") || within(path, "bitbucket.org") || within(path, "golang.org/x")
}

func (p *project) pathInGoPath() string {
	for _, source := range p.goPaths {
		if strings.HasPrefix(p.scanned, source+"/") {
			return p.scanned[len(source)+1:]
		}
	}
	return ""
}

// looseImports gives, sorted, what the files outside every module import from beyond the standard library.
func (p *project) looseImports() (paths []string) {
	seen := map[string]bool{}
	for _, folder := range p.folders {
		if p.moduleOf(folder) != nil {
			continue
		}
		for _, name := range goFiles(folder) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
			if err != nil {
				continue
			}
			for _, spec := range file.Imports {
				path := strings.Trim(spec.Path.Value, "\"`")
				if !seen[path] && !build.IsLocalImport(path) && firstPackage(filepath.Join(p.standard, path)) == "" {
					paths = append(paths, path)
				}
				seen[path] = true
			}
		}
	}
	sort.Strings(paths)
	return paths
}

// namedByImports finds the scanned folder, or one above it, whose name an import has in the right place:
// "example.org/glob/match" names a folder glob that holds a package match.
func (p *project) namedByImports(imports []string) *module {
	for _, folder := range ancestors(p.scanned) {
		for _, path := range imports {
			for _, prefix := range ancestors(path) {
				if filepath.Base(prefix) == filepath.Base(folder) && couldBeRoot(prefix) &&
					firstPackage(filepath.Join(folder, path[len(prefix):])) != "" {
					return &module{folder: folder, path: prefix}
				}
			}
		}
	}
	return nil
}

func couldBeRoot(path string) bool {
	return path != "." && path != "/" && (!hosted(path) || strings.Count(path, "/") >= 2)
}

// guessPath serves a folder that was renamed. It takes the prefix that explains most imports, among those
// whose every import is a package here.
func (p *project) guessPath(imports []string, root *build.Package) (best string) {
	votes := map[string]int{}
	for _, path := range imports {
		for _, prefix := range ancestors(path) {
			switch {
			case !couldBeRoot(prefix):
			case firstPackage(filepath.Join(p.scanned, path[len(prefix):])) == "":
				votes[prefix] -= 2 * len(imports)
			case prefix != path:
				votes[prefix]++
			case root.XTestImportPos[path] != nil && strings.Contains(filepath.Base(path), root.Name):
				votes[prefix] += 2
			}
		}
	}
	for prefix, count := range votes {
		if count > 0 && (count > votes[best] || count == votes[best] && prefix < best) {
			best = prefix
		}
	}
	return best
}

func (p *project) owns(folder string) bool {
	return p.walked[folder]
}

func (p *project) hasGoFiles() bool {
	for _, folder := range p.folders {
		if within(folder, p.scanned) {
			return true
		}
	}
	return false
}

// moduleOf gives the project's innermost module around a folder, or nil.
func (p *project) moduleOf(folder string) (found *module) {
	for _, m := range p.modules {
		if within(folder, m.folder) && (found == nil || len(m.folder) > len(found.folder)) {
			found = m
		}
	}
	return found
}

// importPath gives the path of one of the project's folders.
func (p *project) importPath(folder string) string {
	if m := p.moduleOf(folder); m != nil {
		return filepath.Join(m.path, folder[len(m.folder):])
	}
	return strings.TrimPrefix(folder, p.standard+"/")
}

func (p *project) relative(path string) string {
	relative, _ := filepath.Rel(p.scanned, path) // cannot fail, as both are absolute
	return relative
}

func (p *project) reportUnreadable(path string, err error) {
	var cause *fs.PathError
	if errors.As(err, &cause) {
		err = cause.Err
	}
	report("unreadable", p.relative(path), err.Error())
}
