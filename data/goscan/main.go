// Goscan parses and type-checks a Go project, and prints the counts and call edges from which varscope
// sums its source features, and the problems and hazards of each benchmark.
// It only reads files. It must build with Go 1.18 and its standard library alone.
//
// Usage: goscan FOLDER TAGS [list]
//
// GOROOT, GOPATH, GOMODCACHE and GOFLAGS must be set as `go env` has them. Each line of output is one JSON
// record; src/golang/parser.c reads them. With "list" it prints the packages instead; see listPackages.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"runtime/debug"
	"strings"
)

// A record has one of its fields set.
type record struct {
	Project  string   `json:"project,omitempty"`  // its name
	Packages int      `json:"packages,omitempty"` // how many the project has
	Checked  int      `json:"checked,omitempty"`  // how many more are done
	Warning  *warning `json:"warning,omitempty"`
	Node     *node    `json:"node,omitempty"` // numbered from 0 in the order printed
}

// A warning is worded by varscope, which has the translations.
type warning struct {
	Kind   string `json:"kind"` // empty, syntax, unreadable, unchecked or missing
	Place  string `json:"place"`
	Detail string `json:"detail"`
}

var output = bufio.NewWriter(os.Stdout)

func emit(r record) {
	err := json.NewEncoder(output).Encode(r)
	if err == nil && r.Node == nil {
		err = output.Flush()
	}
	exitOn(err)
}

func report(kind, place, detail string) {
	emit(record{Warning: &warning{kind, place, detail}})
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// buildContext chooses files as `go test -tags` would. Files that use cgo count even where there is no
// C compiler, so that features do not depend on what is installed.
func buildContext(tags string) build.Context {
	if tags == "" {
		for _, flag := range strings.Fields(os.Getenv("GOFLAGS")) {
			if name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); name == "tags" {
				tags = value
			}
		}
	}
	context := build.Default
	context.GOROOT = os.Getenv("GOROOT")
	context.BuildTags = strings.Fields(strings.ReplaceAll(tags, ",", " "))
	context.CgoEnabled = os.Getenv("CGO_ENABLED") != "0"
	return context
}

// allowGenericAliases lifts a restriction that go/types puts on programs whose go.mod names an old Go.
func allowGenericAliases() {
	for _, release := range build.Default.ReleaseTags {
		if release == "go1.23" {
			os.Setenv("GODEBUG", "gotypesalias=1")
		}
	}
}

// listPackages prints a line for each package in and below the scanned folder: its import path, its folder
// and its test files, with tabs between. src/golang/packages.c reads them.
func listPackages(p *project, context *build.Context) {
	for _, folder := range p.folders {
		if within(folder, p.scanned) {
			found, _ := context.ImportDir(folder, 0) // the compiler will say what is wrong
			fields := append([]string{p.importPath(folder), folder}, found.TestGoFiles...)
			fmt.Println(strings.Join(append(fields, found.XTestGoFiles...), "\t"))
		}
	}
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "-reach" {
		reachMain(os.Args[2:])
		return
	}
	listing := len(os.Args) == 4 && os.Args[3] == "list"
	if len(os.Args) != 3 && !listing {
		exitOn(fmt.Errorf("usage: %s FOLDER TAGS [list]", os.Args[0]))
	}
	debug.SetGCPercent(200) // nearly all that is allocated stays in use
	allowGenericAliases()

	context := buildContext(os.Args[2])
	project := findProject(realPath(os.Args[1]), &context)
	if project == nil {
		report("empty", "", "")
		return
	}
	if listing {
		listPackages(project, &context)
		return
	}
	emit(record{Project: project.name()})
	graph := newGraph(project)
	newLoader(project, context, graph).loadProject()
	graph.link()
	for _, benchmark := range graph.benchmarks {
		graph.checkBenchmark(graph.node(benchmark.key), benchmark)
	}
	for _, node := range graph.nodes {
		emit(record{Node: node})
	}
	exitOn(output.Flush())
}
