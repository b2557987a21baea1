package main

import (
	"errors"
	"go/build"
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

// findProject gives nil if there are no Go files in or below the scanned folder.
func findProject(scanned string, context *build.Context) *project {
	p := &project{scanned: scanned, standard: realPath(filepath.Join(context.GOROOT, "src")), walked: map[string]bool{}}
	if p.walk(scanned); len(p.folders) == 0 {
		return nil
	}
	p.findGoPaths(context.GOPATH)
	root := findAbove(scanned, "go.mod")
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

// findGoPaths also recognises a tree that is laid out like GOPATH, such as Debian's /usr/share/gocode,
// by a host's name just below a folder src.
func (p *project) findGoPaths(list string) {
	for _, above := range ancestors(p.folders[0]) {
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

func (p *project) owns(folder string) bool {
	return p.walked[folder]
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

// name gives the same import path for every folder of a module.
func (p *project) name() string {
	for _, folder := range []string{p.scanned, p.folders[0]} {
		if m := p.moduleOf(folder); m != nil {
			return m.path
		}
	}
	return p.importPath(p.scanned)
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
