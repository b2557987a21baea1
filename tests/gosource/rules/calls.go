package rules

func ping(n int) {
	if n > 0 {
		pong(n - 1)
	}
}

func pong(n int) { ping(n) }

func double(n int) int { return 2 * n }

func triple(n int) int { return 3 * n }

func makeTriple() func(int) int { return func(n int) int { return triple(n) } }

var chosen func(int) int

func loadTable() []int { return nil }

var table = loadTable()

type byLength []string

func (s byLength) Len() int           { return len(s) }
func (s byLength) Less(i, j int) bool { return len(s[i]) < len(s[j]) }
func (s byLength) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s byLength) unused()            {}

type source[T any] interface{ next() T }

type stack[T any] struct{ items []T }

func (s *stack[T]) next() T { return s.items[0] }

func (s *stack[T]) push(item T) { s.items = append(s.items, item) }

func drain[T any, S source[T]](s S) T { return s.next() }
