// This header is not part of fileloc. tests/unit/gosource_scan.c holds what each benchmark must count.

package rules

import (
	"bytes"
	"crypto/sha256"
	"math/big"
	"net/http/httptest"
	"os"
	"sort"
	"sync"
	"testing"
)

// BenchmarkBranches has a comment, which is not part of loc.
func BenchmarkBranches(b *testing.B) {
	for i := 0; i < b.N; i++ {
		for range "ab" {
			func() {
				for b.N < 0 {
				}
			}()
		}
		if i == 1 && b.N > 2 || i == 3 {
		} else if i == 2 {
		} else {
		}
	}
	switch b.N {
	case 1, 2:
	default:
	}
	switch any(b).(type) {
	case int:
	case string:
	default:
	}
}

func BenchmarkDeclarations(b *testing.B) {
	var (
		first, second int
		third         int
	)
	var grid [][2]int
	var index map[string]int
	const limit = 3
	number, text, negative, truth := 1, "a", -1, true
	pointer, other := &first, new(int)
	other = &second
	_ = []any{third, grid[:0], index, number, []byte(text), negative, truth, pointer, other, limit}
}

func BenchmarkChannels(b *testing.B) {
	defer func() { recover() }()
	both := make(chan int, 1)
	var out <-chan int = both
	go close(both)
	for value := range both {
		panic(value)
	}
	for range both {
	}
	for value := range out {
		_ = value
	}
	select {
	case value := <-both:
		both <- value
	case both <- <-out:
	default:
	}
}

func BenchmarkLibraries(b *testing.B) {
	var guarded struct{ sync.Mutex }
	guarded.Lock()
	sha256.New().Write(bytes.ToUpper(nil))
	httptest.NewRecorder()
	big.NewInt(1)
	_ = sort.IntSlice(nil)
	new(sync.Pool).New()
	info, _ := os.Stat("")
	info.Size()
}

func Benchmark(b *testing.B) {}

func Benchmarking(b *testing.B) {}

func BenchmarkHelper(b *testing.B, size int) {}
