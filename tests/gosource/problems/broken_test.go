package problems

import (
	"bufio"
	"bytes"
	"container/list"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	sink    int
	bitSink uint64
	history []int
)

func repeat(b *testing.B, work func()) {
	for i := 0; i < b.N; i++ {
		work()
	}
}

func once(b *testing.B, work func()) {
	b.ReportAllocs()
	work()
}

func pause(b *testing.B) {
	b.StopTimer() // want timer_stopped
}

func table(size int) map[int]int {
	made := map[int]int{}
	for i := 0; i < size; i++ {
		made[i] = i
	}
	return made
}

func remember(value int) { history = append(history, value) }

func order(numbers []int) {
	sort.Slice(numbers, func(i, j int) bool { return numbers[i] < numbers[j] })
}

func BenchmarkFixedCount(b *testing.B) { // want no_loop
	for i := 0; i < 1000; i++ {
		sink += Fib(5)
	}
}

func BenchmarkHelperWithoutLoop(b *testing.B) { // want no_loop
	once(b, func() { sink = Fib(10) })
}

func BenchmarkNOnlyLogged(b *testing.B) { // want no_loop
	sink = Fib(10)
	b.Logf("%d", b.N)
}

func BenchmarkLeavesAtOnce(b *testing.B) {
	for i := 0; i < b.N; i++ { // want no_loop
		sink = Fib(10)
		break
	}
}

func BenchmarkOuterN(b *testing.B) {
	b.Run("sub", func(*testing.B) { // want no_loop
		for i := 0; i < b.N; i++ {
			sink = Fib(10)
		}
	})
}

func BenchmarkOneBadSub(b *testing.B) {
	b.Run("good", func(b *testing.B) { repeat(b, func() { sink = Fib(10) }) })
	b.Run("bad one", func(b *testing.B) { sink = Fib(10) }) // want no_loop
}

func BenchmarkParallelWithoutNext(b *testing.B) {
	b.RunParallel(func(*testing.PB) { // want no_loop
		for i := 0; i < b.N; i++ {
			Fib(10)
		}
	})
}

func BenchmarkSetsN(b *testing.B) {
	b.N = 100 // want sets_n
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
}

func BenchmarkRecursionOfN(b *testing.B) {
	sink = Fib(b.N) // want n_as_size
}

func BenchmarkRecursionOfIndex(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Fib(i) // want index_as_size
	}
}

func BenchmarkLoopToIndex(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Triangle(i) // want index_as_size
	}
}

func BenchmarkNestedN(b *testing.B) {
	n := b.N
	for i := 0; i < b.N; i++ {
		for j := 0; j < n/2; j++ { // want n_as_size
			sink += j
		}
	}
}

func BenchmarkSizedInput(b *testing.B) {
	numbers := make([]int, b.N)
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink = Total(numbers) // want n_as_size
	}
}

func BenchmarkMakesN(b *testing.B) {
	for i := 0; i < b.N; i++ {
		history = make([]int, b.N) // want n_as_size
	}
}

func BenchmarkHashesN(b *testing.B) {
	data := bytes.Repeat([]byte("x"), b.N)
	b.ResetTimer()
	sink = int(sha256.Sum256(data)[0]) // want n_as_size
}

func BenchmarkSearchesN(b *testing.B) {
	text := strings.Repeat("x", b.N)
	for i := 0; i < b.N; i++ {
		sink = strings.Count(text, "y") // want n_as_size
	}
}

func BenchmarkOwnSortOfN(b *testing.B) {
	numbers := make([]int, b.N)
	for i := range numbers {
		numbers[i] = rand.Int()
	}
	b.ResetTimer()
	InsertionSort(numbers) // want n_as_size
}

func BenchmarkNInParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			sink = Triangle(b.N) // want n_as_size
		}
	})
}

func BenchmarkDiscards(b *testing.B) {
	for i := 0; i < b.N; i++ {
		Mix(uint64(i)) // want discarded_result
	}
}

func BenchmarkDiscardsToBlank(b *testing.B) {
	for i := 0; i < b.N; i++ {
		_ = math.Sqrt(float64(i)) // want discarded_result
	}
}

func BenchmarkDiscardsToLocal(b *testing.B) {
	var last uint64
	for i := 0; i < b.N; i++ {
		last = Mix(uint64(i)) // want discarded_result
	}
	_ = last
}

func BenchmarkDiscardsMethod(b *testing.B) {
	p := Point{1, 2}
	for i := 0; i < b.N; i++ {
		p.Dot(p) // want discarded_result
	}
}

func BenchmarkDiscardsArithmetic(b *testing.B) {
	for i := 0; i < b.N; i++ {
		_ = i*i + 7 // want discarded_result
	}
}

func BenchmarkDiscardsRandom(b *testing.B) {
	for i := 0; i < b.N; i++ {
		bits.OnesCount64(rand.Uint64()) // want discarded_result
	}
}

func BenchmarkDiscardsInClosure(b *testing.B) {
	repeat(b, func() {
		Mix(7) // want discarded_result
	})
}

func BenchmarkDiscardsInParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			Mix(3) // want discarded_result
		}
	})
}

func BenchmarkFolded(b *testing.B) {
	for i := 0; i < b.N; i++ {
		bitSink = Mix(42) // want constant_input
	}
}

func BenchmarkTimedTable(b *testing.B) {
	known := table(200000) // want timed_setup
	for i := 0; i < b.N; i++ {
		sink = known[i%1000]
	}
}

func BenchmarkTimedSleep(b *testing.B) {
	time.Sleep(50 * time.Millisecond) // want timed_setup
	repeat(b, func() { sink = Fib(10) })
}

func BenchmarkResetTooEarly(b *testing.B) {
	b.ResetTimer()
	numbers := rand.Perm(1 << 20) // want timed_setup
	for i := 0; i < b.N; i++ {
		sink = numbers[i%len(numbers)]
	}
}

func BenchmarkStartIsNoReset(b *testing.B) {
	known := table(200000) // want timed_setup
	b.StartTimer()
	for i := 0; i < b.N; i++ {
		sink = known[i%1000]
	}
}

func BenchmarkTimedKeys(b *testing.B) {
	keys := make([]string, b.N)
	for i := range keys { // want timed_setup
		keys[i] = strconv.Itoa(i)
	}
	for i := 0; i < b.N; i++ {
		sink = strings.Count(keys[i], "1")
	}
}

func BenchmarkTimedInSub(b *testing.B) {
	for _, size := range []int{1, 2} {
		b.Run(fmt.Sprintf("size=%d", size), func(b *testing.B) {
			known := table(100000) // want timed_setup
			for i := 0; i < b.N; i++ {
				sink = known[size]
			}
		})
	}
}

func BenchmarkTimedInSizes(b *testing.B) {
	for _, size := range []int{10, 1000000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for j := 0; j < 50; j++ {
				table(10000) // want timed_setup
			}
			for i := 0; i < b.N; i++ {
				sink = Fib(size % 7)
			}
		})
	}
}

func BenchmarkTableInLoop(b *testing.B) {
	for i := 0; i < b.N; i++ {
		known := table(1000) // want setup_in_loop
		sink = known[5]
	}
}

func BenchmarkPermInLoop(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sort.Ints(rand.Perm(1000)) // want setup_in_loop
	}
}

func BenchmarkPatternInLoop(b *testing.B) {
	for i := 0; i < b.N; i++ {
		pattern := regexp.MustCompile("a+b") // want setup_in_loop
		sink = len(pattern.FindString("aab"))
	}
}

func BenchmarkFillInLoop(b *testing.B) {
	for i := 0; i < b.N; i++ {
		var numbers []int
		for j := 0; j < 5000; j++ { // want setup_in_loop
			numbers = append(numbers, j)
		}
		sink = Total(numbers)
	}
}

func BenchmarkStoppedByHelper(b *testing.B) {
	pause(b)
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
}

func BenchmarkResetIsNoStart(b *testing.B) {
	b.StopTimer() // want timer_stopped
	known := table(10)
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink = known[1]
	}
}

func BenchmarkStoppedInLoop(b *testing.B) {
	for i := 0; i < b.N; i++ {
		b.StopTimer() // want timer_stopped
		numbers := rand.Perm(1000)
		sort.Ints(numbers)
	}
}

func BenchmarkStartedTooLate(b *testing.B) {
	b.StopTimer() // want timer_stopped
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
	b.StartTimer()
}

func BenchmarkResetAfterLoop(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
	b.ResetTimer() // want timer_reset_late
}

func BenchmarkResetInClosure(b *testing.B) {
	repeat(b, func() {
		b.ResetTimer() // want timer_reset
		sink = Fib(10)
	})
}

func BenchmarkResetForEachCase(b *testing.B) {
	for _, n := range []int{5, 10} {
		b.ResetTimer() // want timer_reset
		for i := 0; i < b.N; i++ {
			sink = Fib(n)
		}
	}
}

func BenchmarkToggles(b *testing.B) {
	for i := 0; i < b.N; i++ {
		b.StopTimer() // want timer_toggled
		x := rand.Uint64()
		b.StartTimer()
		bitSink = Mix(x)
	}
}

func BenchmarkTimerInParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		b.ResetTimer() // want timer_in_parallel
		for pb.Next() {
			Fib(10)
		}
	})
}

func BenchmarkSortsByHelper(b *testing.B) {
	numbers := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		order(numbers) // want sorted_input
	}
}

func BenchmarkSortsByOwnSort(b *testing.B) {
	numbers := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		InsertionSort(numbers) // want sorted_input
	}
}

func BenchmarkSortsShallowCopy(b *testing.B) {
	numbers := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		same := numbers[:]
		sort.Sort(sort.IntSlice(same)) // want sorted_input
	}
}

func BenchmarkDrainsReader(b *testing.B) {
	reader := strings.NewReader("some text")
	for i := 0; i < b.N; i++ {
		io.Copy(io.Discard, reader) // want drained_input
	}
}

func BenchmarkDrainsByScanner(b *testing.B) {
	reader := strings.NewReader("a\nb")
	for i := 0; i < b.N; i++ {
		lines := bufio.NewScanner(reader)
		for lines.Scan() { // want drained_input
			sink++
		}
	}
}

func BenchmarkDrainsDecoder(b *testing.B) {
	decoder := json.NewDecoder(bytes.NewBufferString("1"))
	for i := 0; i < b.N; i++ {
		decoder.Decode(&sink) // want drained_input
	}
}

func BenchmarkDrainsMap(b *testing.B) {
	known := table(100)
	for i := 0; i < b.N; i++ {
		for key := range known {
			delete(known, key) // want drained_input
		}
	}
}

func BenchmarkDrainsStack(b *testing.B) {
	stack := &Stack{rand.Perm(100)}
	for i := 0; i < b.N; i++ {
		for stack.Len() > 0 {
			stack.Pop() // want drained_input
		}
	}
}

func BenchmarkGrowsSlice(b *testing.B) {
	var seen []int
	for i := 0; i < b.N; i++ {
		seen = append(seen, i) // want growing_state
		sink = Total(seen)
	}
}

func BenchmarkGrowsGlobal(b *testing.B) {
	for i := 0; i < b.N; i++ {
		remember(i) // want growing_state
	}
}

func BenchmarkGrowsMap(b *testing.B) {
	known := map[int]int{}
	for i := 0; i < b.N; i++ {
		known[i] = i // want growing_state
	}
}

func BenchmarkGrowsSet(b *testing.B) {
	set := NewSet()
	for i := 0; i < b.N; i++ {
		set.Add(fmt.Sprintf("key%d", i)) // want growing_state
	}
}

func BenchmarkGrowsStack(b *testing.B) {
	var stack Stack
	for i := 0; i < b.N; i++ {
		stack.Push(i) // want growing_state
	}
}

func BenchmarkGrowsBuffer(b *testing.B) {
	var buffer bytes.Buffer
	for i := 0; i < b.N; i++ {
		fmt.Fprintf(&buffer, "%d", i) // want growing_state
	}
}

func BenchmarkGrowsByEncoder(b *testing.B) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	for i := 0; i < b.N; i++ {
		encoder.Encode(i) // want growing_state
	}
}

func BenchmarkGrowsBuilder(b *testing.B) {
	var text strings.Builder
	for i := 0; i < b.N; i++ {
		text.WriteString("x") // want growing_state
		sink = strings.IndexByte(text.String(), 'y')
	}
}

func BenchmarkGrowsList(b *testing.B) {
	queue := list.New()
	for i := 0; i < b.N; i++ {
		queue.PushBack(i) // want growing_state
	}
}

func BenchmarkGrowsInParallel(b *testing.B) {
	var known sync.Map
	b.RunParallel(func(pb *testing.PB) {
		next := 0
		for pb.Next() {
			known.Store(next, 1) // want growing_state
			next++
		}
	})
}

func BenchmarkGrowsWithRoomAndScans(b *testing.B) {
	seen := make([]int, 0, b.N)
	for i := 0; i < b.N; i++ {
		seen = append(seen, i)
		sink = Total(seen) // want n_as_size
	}
}

func BenchmarkGrowsTree(b *testing.B) {
	tree := &Tree{}
	for i := 0; i < b.N; i++ {
		tree.Insert(rand.Int()) // want growing_state
	}
}

func BenchmarkGrowsChain(b *testing.B) {
	var chain *Tree
	for i := 0; i < b.N; i++ {
		chain = &Tree{left: chain} // want growing_state
	}
}

func BenchmarkRewrites(b *testing.B) {
	text := []byte("some text")
	for i := 0; i < b.N; i++ {
		Capitalise(text) // want changed_input
	}
}

func BenchmarkTimedPastGuard(b *testing.B) {
	squares := Squares(1000000) // want timed_setup
	for i := 0; i < b.N; i++ {
		sink = squares[i%100]
	}
}
