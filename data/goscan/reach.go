package main

// "goscan -reach OLD NEW TAGS FOLDER..." tells which benchmarks can have been changed between two checkouts.
// Each FOLDER is a package, from their roots; outside a module, a tab and its import path may follow.
// src/golang/changes.c reads the lines, whose fields have tabs between them:
//
//	FOLDER  same     FUNCTION  all that this benchmark can reach is the same in both
//	FOLDER  some               there is another, which is new, gone or changed
//	FOLDER  file     PATH      every benchmark may depend on this file, which differs
//	FOLDER  start    NAME      this runs before every benchmark, and differs
//	FOLDER  imports            the packages that are linked differ
//	FOLDER  error    MESSAGE   the source could not be followed

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sort"
	"strings"
)

var (
	reachSettings = regexp.MustCompile(`(^|/)(go\.(mod|sum|work)|modules\.txt|[^/]*\.pgo)$`)
	reachProse    = regexp.MustCompile(`(?i)(^|/)(\.[^/]*(/.*)?|(licen[sc]e|copying|authors|contributors|readme|change(s|log))[^/]*|[^/]*\.(md|rst|adoc))$`)
)

func reachMain(arguments []string) {
	if len(arguments) < 3 {
		exitOn(fmt.Errorf("usage: %s -reach OLD NEW TAGS FOLDER...", os.Args[0]))
	}
	allowGenericAliases()
	roots := [2]string{realPath(arguments[0]), realPath(arguments[1])}
	changes, err := reachChangedFiles(roots)
	exitOn(err)
	loader := newReachLoader(roots, arguments[2])
	for _, word := range arguments[3:] {
		folder, importPath, _ := strings.Cut(word, "\t")
		for _, line := range reachCompare(loader, folder, importPath, changes) {
			fmt.Printf("%s\t%s\n", folder, strings.ReplaceAll(line, "\n", " "))
		}
	}
}

// A reachChange is a file that differs, by its path from the roots.
type reachChange struct {
	path  string
	isNew bool
}

func reachContent(path string) ([]byte, error) {
	if target, err := os.Readlink(path); err == nil {
		return []byte(target), nil
	}
	return os.ReadFile(path)
}

func reachChangedFiles(roots [2]string) (changes []reachChange, err error) {
	seen := map[string]bool{}
	for _, root := range roots {
		root := root
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == ".git" {
				return filepath.SkipDir
			}
			relative := strings.TrimPrefix(path, root+"/")
			if err != nil || entry.IsDir() || seen[relative] {
				return err
			}
			seen[relative] = true
			before, beforeErr := reachContent(filepath.Join(roots[0], relative))
			after, afterErr := reachContent(filepath.Join(roots[1], relative))
			if beforeErr != nil || afterErr != nil || !bytes.Equal(before, after) {
				changes = append(changes, reachChange{relative, beforeErr != nil})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// mayRead tells whether the program may be built from the file, or open it, other than as Go source.
func (p *reachProgram) mayRead(change reachChange) bool {
	path := change.path
	if p.otherFiles[path] || reachSettings.MatchString(path) || strings.Contains("/"+path, "/testdata/") {
		return true
	}
	isSource, extension := strings.HasSuffix(path, ".go"), filepath.Ext(path)
	if isSource && p.startsPrograms {
		return true
	}
	for _, word := range p.words {
		if word == filepath.Base(path) || word == "*"+extension || word == extension && word != "" ||
			!isSource && strings.Contains("/"+filepath.Dir(path)+"/", "/"+word+"/") && word != "." {
			return true
		}
	}
	// A path may also come from outside the source. But nothing was waiting for a file that is new.
	return !isSource && !change.isNew && !reachProse.MatchString(path)
}

// reachDifference gives the first name whose declaration differs, or "".
func reachDifference(sides [2]map[string]string) string {
	var names []string
	for i, side := range sides {
		for name, digest := range side {
			if sides[1-i][name] != digest {
				names = append(names, name)
			}
		}
	}
	if sort.Strings(names); len(names) == 0 {
		return ""
	}
	return names[0]
}

func reachCompare(loader *reachLoader, folder, importPath string, changes []reachChange) (lines []string) {
	var programs [2]*reachProgram
	for i, root := range loader.roots {
		if len(goFiles(filepath.Join(root, folder))) == 0 {
			return []string{"some"}
		}
		program, err := loader.load(root, folder, importPath)
		if err != nil {
			return []string{"error\t" + err.Error()}
		}
		for _, change := range changes {
			if program.mayRead(change) {
				return []string{"file\t" + change.path}
			}
		}
		programs[i] = program
	}
	before, after := programs[0], programs[1]
	if before.linked != after.linked {
		return []string{"imports"}
	}
	if name := reachDifference([2]map[string]string{before.reach(nil), after.reach(nil)}); name != "" {
		return []string{"start\t" + name}
	}
	for name, benchmark := range after.benchmarks {
		old := before.benchmarks[name]
		if old != nil && reachDifference([2]map[string]string{before.reach(old), after.reach(benchmark)}) == "" {
			lines = append(lines, "same\t"+name)
		}
	}
	if sort.Strings(lines); len(lines) < len(before.benchmarks) || len(lines) < len(after.benchmarks) {
		lines = append(lines, "some")
	}
	return lines
}
