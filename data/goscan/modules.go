package main

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// A module is a folder whose subfolders have import paths below its own. A project without go.mod gets one too.
type module struct {
	folder   string
	path     string
	requires map[string]string // the folder of each module that it needs, which may not exist
}

var moduleWord = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|//.*|[()]|[^\\s()]+")

// readDirectives gives each directive of a go.mod or go.work as words, with blocks written out.
// The go command is not asked, because it refuses files from a newer Go and gaps in go.sum.
func readDirectives(file string) (directives [][]string) {
	text, _ := os.ReadFile(file)
	var block []string
	for _, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		words := append([]string(nil), block...)
		for _, word := range moduleWord.FindAllString(line, -1) {
			switch {
			case word == "(":
				block = words
			case word == ")":
				block = nil
			case !strings.HasPrefix(word, "//"):
				words = append(words, strings.Trim(word, "\"`"))
			}
		}
		if len(words) > 1 {
			directives = append(directives, words)
		}
	}
	return directives
}

func readModule(folder string) *module {
	m := &module{folder: folder, path: filepath.Base(folder), requires: map[string]string{}}
	file := filepath.Join(folder, "go.mod")
	for _, words := range readDirectives(file) {
		if words[0] == "module" {
			m.path = words[1]
		} else if words[0] == "require" && len(words) == 3 {
			m.requires[words[1]] = cacheFolder(words[1], words[2])
		}
	}
	m.applyReplacements(file)
	return m
}

// applyReplacements follows "replace OLD [VERSION] => NEW [VERSION]" in a go.mod or go.work.
func (m *module) applyReplacements(file string) {
	for _, words := range readDirectives(file) {
		if words[0] != "replace" || len(words) < 4 {
			continue
		}
		switch last := len(words) - 1; "=>" {
		case words[last-1]:
			m.requires[words[1]] = folderNamedIn(file, words[last])
		case words[last-2]:
			m.requires[words[1]] = cacheFolder(words[last-1], words[last])
		}
	}
}

func folderNamedIn(file, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(file), name)
	}
	return realPath(name)
}

// cacheFolder is where a downloaded module lies. The cache writes "A" as "!a".
func cacheFolder(path, version string) string {
	var name strings.Builder
	for _, letter := range path + "@" + version {
		if unicode.IsUpper(letter) {
			name.WriteByte('!')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return filepath.Join(os.Getenv("GOMODCACHE"), name.String())
}

// findWorkspace gives the go.work that applies in a folder and the modules that it uses, if any.
func findWorkspace(folder string) (file string, members []string) {
	file = os.Getenv("GOWORK")
	if file == "" || file == "auto" {
		if above := findAbove(folder, "go.work"); above != "" {
			file = filepath.Join(above, "go.work")
		}
	}
	if !filepath.IsAbs(file) {
		return "", nil
	}
	for _, words := range readDirectives(file) {
		if words[0] == "use" {
			members = append(members, folderNamedIn(file, words[1]))
		}
	}
	return file, members
}

// locate gives the folder of the package that a file in the folder `from` imports, or "".
func (p *project) locate(path, from string) string {
	if build.IsLocalImport(path) {
		return firstPackage(filepath.Join(from, path))
	}
	if folder := firstPackage(filepath.Join(p.standard, path)); folder != "" {
		return folder
	}
	if within(from, p.standard) && !p.owns(from) {
		return firstPackage(vendorFolders(path, from)...)
	}
	// The importer's own module goes first, as modules may disagree about a dependency's version.
	modules := append([]*module{p.moduleOf(from)}, p.modules...)
	var own, required []string
	for _, m := range modules {
		if m == nil {
			continue
		}
		if within(path, m.path) {
			own = append(own, filepath.Join(m.folder, path[len(m.path):]))
		}
		required = append(required, m.requiredFolders(path)...)
	}
	candidates := append(append(own, vendorFolders(path, from)...), required...)
	for _, source := range p.goPaths {
		candidates = append(candidates, filepath.Join(source, path))
	}
	if folder := firstPackage(candidates...); folder != "" {
		return folder
	}
	// Before Go 1.17, go.mod left out what only its dependencies need.
	if above := findAbove(from, "go.mod"); above != "" {
		return firstPackage(readModule(above).requiredFolders(path)...)
	}
	return ""
}

// requiredFolders gives the places where a package might lie, the longest module path first.
func (m *module) requiredFolders(path string) (folders []string) {
	for prefix := path; prefix != "." && prefix != "/"; prefix = filepath.Dir(prefix) {
		if folder, found := m.requires[prefix]; found {
			folders = append(folders, filepath.Join(folder, path[len(prefix):]))
		}
	}
	return folders
}

func vendorFolders(path, from string) (folders []string) {
	for _, above := range ancestors(from) {
		for _, vendor := range []string{"vendor", "_vendor", "_vendor/src", "Godeps/_workspace/src"} {
			folders = append(folders, filepath.Join(above, vendor, path))
		}
	}
	return folders
}

func firstPackage(folders ...string) string {
	for _, folder := range folders {
		if len(goFiles(folder)) > 0 {
			return realPath(folder)
		}
	}
	return ""
}
