// Package problems has benchmarks with a problem, each marked "want KIND" on its line, and sound ones like them.
package problems

func Mix(x uint64) uint64 { return (x ^ x>>31) * 0x9E3779B97F4A7C15 }

//go:noinline
func MixApart(x uint64) uint64 { return Mix(x) }

var calls int

func MixAndCount(x uint64) uint64 { calls++; return Mix(x) }

func Fib(n int) int {
	if n < 2 {
		return n
	}
	return Fib(n-1) + Fib(n-2)
}

func Triangle(n int) (total int) {
	for i := 0; i < n; i++ {
		total += i * i
	}
	return total
}

func Total(numbers []int) (total int) {
	for _, number := range numbers {
		total += number
	}
	return total
}

func InsertionSort(numbers []int) {
	for i := 1; i < len(numbers); i++ {
		for j := i; j > 0 && numbers[j] < numbers[j-1]; j-- {
			numbers[j], numbers[j-1] = numbers[j-1], numbers[j]
		}
	}
}

func Reverse(numbers []int) {
	for i, j := 0, len(numbers)-1; i < j; i, j = i+1, j-1 {
		numbers[i], numbers[j] = numbers[j], numbers[i]
	}
}

type Point struct{ X, Y float64 }

func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

type Stack struct{ items []int }

func (s *Stack) Push(item int) { s.items = append(s.items, item) }
func (s *Stack) Pop()          { s.items = s.items[:len(s.items)-1] }
func (s *Stack) Len() int      { return len(s.items) }

func (s *Stack) PushUpTo(item, limit int) {
	if len(s.items) < limit {
		s.Push(item)
	}
}

type Set struct{ members map[string]bool }

func NewSet() *Set            { return &Set{map[string]bool{}} }
func (s *Set) Add(key string) { s.members[key] = true }

func Capitalise(text []byte) {
	for i, letter := range text {
		if letter >= 'a' {
			text[i] -= 'a' - 'A'
		}
	}
}

func Squares(count int) (squares []int) {
	if count <= 0 {
		return nil
	}
	for i := 0; i < count; i++ {
		squares = append(squares, i*i)
	}
	return squares
}

type Tree struct {
	key         int
	left, right *Tree
}

func (t *Tree) Insert(key int) {
	side := &t.right
	if key < t.key {
		side = &t.left
	}
	if *side == nil {
		*side = &Tree{key: key}
	} else {
		(*side).Insert(key)
	}
}

func Blocks(data []byte) (count int) {
	for len(data) > 0 {
		data = data[8:]
		count++
	}
	return count
}

func (t *Tree) Least() int {
	for t.left != nil {
		t = t.left
	}
	return t.key
}
