package main

import (
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"sort"
	"strings"
)

// addWithoutModule finds the root and the import path of a project that has no go.mod. They come from its
// place in GOPATH, an import comment, or the way it imports its own packages.
func (p *project) addWithoutModule(context *build.Context) {
	for _, source := range p.goPaths {
		if within(source, p.scanned) {
			p.modules = append(p.modules, &module{folder: source, path: "."})
		}
	}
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
