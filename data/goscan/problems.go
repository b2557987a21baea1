package main

// Finds the problems of a benchmark, by walking its code in the order that it runs: statements.go,
// values.go and calls.go. This file draws the conclusions about each benchmark as a whole, and loops.go those
// about its loop. Whatever the walk cannot follow counts in the benchmark's favour.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"sort"
	"strings"
)

// A problem is worded by varscope, which has the translations; src/store/problems.c lists the kinds.
type problem struct {
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Subject string `json:"subject,omitempty"` // the variable or function that it is about
	// It holds for the sub-benchmarks that match a pattern of Only, and none of Except. A pattern is such as
	// "/size=*"; "" is the function itself.
	Only   []string `json:"only"`
	Except []string `json:"except,omitempty"`
}

type finding struct {
	kind    string
	at      token.Pos
	subject string
}

type timerState int

const (
	running timerState = iota
	stopped
	eitherWay
)

// Timed set-up is a problem from this many nanoseconds, by an estimate that errs low.
const costlySetup = 1e6

// A benchmark is a function or a sub-benchmark: what one *testing.B measures.
type benchmark struct {
	pattern   string
	at        token.Pos
	timer     timerState
	stoppedAt token.Pos

	readsN, setsBytes bool
	escapes           bool // to code that the walk cannot follow
	unmeasured        bool // it has sub-benchmarks, skips itself or reports a time of its own
	lasting           []finding
	*timing
}

// A timing is what has happened since the last ResetTimer.
type timing struct {
	findings      []finding
	loops         int
	timedWork     bool      // there was some, since the first of those loops began
	erasedAt      token.Pos // of the ResetTimer, if it came after a loop
	sizedUse      finding   // the last call that was given data of size b.N
	setup, costly float64   // the cost of all before the first loop, and of its costliest step
	costlyAt      token.Pos
}

func (b *benchmark) conclude() []finding {
	if b.unmeasured {
		return nil
	}
	switch {
	case b.escapes:
	case b.loops == 0 && !b.readsN:
		return append(b.lasting, finding{kind: "no_loop", at: b.at})
	case b.loops == 0 && b.erasedAt.IsValid() && !b.timedWork:
		return append(b.lasting, finding{kind: "timer_reset_late", at: b.erasedAt})
	case b.loops > 0 && !b.timedWork && b.stoppedAt.IsValid():
		return append(b.lasting, finding{kind: "timer_stopped", at: b.stoppedAt})
	case b.loops == 0 && b.sizedUse.kind != "" && !b.setsBytes && len(b.findings) == 0:
		return append(b.lasting, b.sizedUse)
	}
	if b.loops > 0 && b.setup >= costlySetup {
		b.findings = append(b.findings, finding{kind: "timed_setup", at: b.costlyAt})
	}
	return append(b.lasting, b.findings...)
}

// checkBenchmark sets the node's problems and hazards.
func (g *graph) checkBenchmark(n *node, code *function) {
	defer func() { // on code that does not compile, go/types may have left anything
		if cause := recover(); cause != nil {
			report("unchecked", n.File, fmt.Sprint(cause))
		}
	}()
	w := &walker{graph: g, name: n.Name, variables: map[types.Object]value{}, active: map[*ast.BlockStmt]bool{},
		presorted: map[place]bool{}, readElsewhere: map[place]bool{}, timed: &node{}}
	w.walkBenchmark(code, "", code.signature.Pos())
	for _, b := range w.benchmarks {
		if !b.unmeasured && (b.escapes || b.loops == 0) {
			w.timed = nil
		}
	}
	n.Hazards = g.findHazards(n, w.timed)
	if g.commentAbove(code.signature.Pos(), ignoreMark) {
		n.Unchecked = true
		return
	}
	n.Unchecked = w.setsOwnTime
	var order []finding
	patterns := map[finding][]string{}
	for _, b := range w.benchmarks {
		kinds := map[string]bool{}
		for _, f := range b.conclude() {
			ignored := g.commentAbove(f.at, ignoreMark)
			if n.Unchecked = n.Unchecked || ignored; ignored || kinds[f.kind] {
				continue
			}
			if kinds[f.kind] = true; patterns[f] == nil {
				order = append(order, f)
			}
			patterns[f] = append(patterns[f], b.pattern)
		}
	}
	sort.SliceStable(order, func(i, j int) bool { return g.line(order[i].at) < g.line(order[j].at) })
	for _, f := range order {
		n.Problems = append(n.Problems, problem{f.kind, g.project.relative(g.positions.File(f.at).Name()),
			g.line(f.at), f.subject, patterns[f], rivalPatterns(patterns[f], w.benchmarks)})
	}
}

// rivalPatterns gives those of the other sub-benchmarks that are at least as exact as some of `own`.
func rivalPatterns(own []string, all []*benchmark) (rivals []string) {
	exactness := func(pattern string) int { return len(pattern) - 2*strings.Count(pattern, "*") }
	owed, least := map[string]int{}, exactness(own[0])
	for _, pattern := range own {
		if owed[pattern]++; exactness(pattern) < least {
			least = exactness(pattern)
		}
	}
	for _, b := range all {
		if owed[b.pattern]--; owed[b.pattern] == -1 && !b.unmeasured && exactness(b.pattern) >= least {
			rivals = append(rivals, b.pattern)
		}
	}
	return rivals
}

const ignoreMark = "varscope:ignore"

// commentAbove tells whether a text is on a line, or in the comment just above it. The parser keeps no
// comments, as few are ever wanted.
func (g *graph) commentAbove(at token.Pos, text string) bool {
	file := g.positions.File(at)
	if g.lines[file] == nil {
		content, _ := os.ReadFile(file.Name())
		g.lines[file] = strings.Split(string(content), "\n")
	}
	lines, own := g.lines[file], g.line(at)-1
	for i := own; i >= 0 && i < len(lines) && (i == own || strings.HasPrefix(strings.TrimSpace(lines[i]), "//")); i-- {
		if strings.Contains(lines[i], text) {
			return true
		}
	}
	return false
}
