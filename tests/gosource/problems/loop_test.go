//go:build newloop

// b.Loop came with Go 1.24, and ranging over a number with 1.22. Any Go can scan them.
package problems

import (
	"math/rand"
	"sort"
	"testing"
)

func BenchmarkLoopKeepsWork(b *testing.B) {
	table(200000)
	for b.Loop() {
		Mix(1)
	}
}

func BenchmarkLoopSorts(b *testing.B) {
	numbers := rand.Perm(100)
	for b.Loop() {
		sort.Ints(numbers) // want sorted_input
	}
}

func BenchmarkLoopResets(b *testing.B) {
	for b.Loop() {
		b.ResetTimer() // want timer_reset
		sink = Fib(10)
	}
}

func BenchmarkRangeDiscards(b *testing.B) {
	for range b.N {
		Mix(1) // want discarded_result
	}
}

func BenchmarkRangeGrows(b *testing.B) {
	known := map[int]bool{}
	for i := range b.N {
		known[i] = true // want growing_state
	}
}
