package rules

import (
	"sort"
	"testing"

	"example.org/rules/shapes"
)

func BenchmarkRecursion(b *testing.B) { ping(1); ping(2) }

func BenchmarkInterface(b *testing.B) { shapes.Twice(shapes.Square{}) }

func BenchmarkAsValue(b *testing.B) { chosen = double }

func BenchmarkCallValue(b *testing.B) { chosen(1) }

func BenchmarkInitialiser(b *testing.B) { _ = table }

func BenchmarkCallback(b *testing.B) { sort.Sort(byLength{}) }

func BenchmarkPrinting(b *testing.B) { b.Log() }

func BenchmarkParallel(b *testing.B) { b.RunParallel(func(*testing.PB) {}) }

func BenchmarkOtherParallel(b *testing.B) {
	b.RunParallel(func(*testing.PB) { shapes.Twice(&shapes.Circle{}) })
}

func BenchmarkGeneric(b *testing.B) {
	s := &stack[int]{}
	s.push(1)
	drain[int](s)
}
