package main

import (
	"os"
	"path/filepath"
	"strings"
)

// realPath gives each folder one name, however it was reached.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		current, _ := os.Getwd()
		path = current + "/" + path // Join would cancel ".." against a link's name
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return filepath.Clean(path)
}

// within tells whether a file path or import path is `parent` or lies below it.
func within(path, parent string) bool {
	return path == parent || strings.HasPrefix(path, strings.TrimSuffix(parent, "/")+"/")
}

// ancestors gives a folder and all above it, the nearest first.
func ancestors(folder string) []string {
	folders := []string{folder}
	for folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// findAbove gives the nearest folder that holds a file, or "". Like the go command, it ignores a stray
// file in the temporary folder.
func findAbove(folder, name string) string {
	for _, above := range ancestors(folder) {
		if isFile(filepath.Join(above, name)) && (above == folder || above != os.TempDir()) {
			return above
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// ignored tells whether the go command passes over a file or folder of this name.
func ignored(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor"
}

func isTest(file string) bool {
	return strings.HasSuffix(file, "_test.go")
}

// goFiles gives the paths of a folder's Go files, sorted, whatever their build constraints.
func goFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if strings.HasSuffix(path, ".go") && !ignored(entry.Name()) && (entry.Type().IsRegular() || isFile(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}
