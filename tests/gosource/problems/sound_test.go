package problems

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"math/rand"
	"os"
	"regexp"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"sync"
	"testing"
)

type harness struct{ b *testing.B }

func (h harness) run() {
	for i := 0; i < h.b.N; i++ {
		sink = Fib(10)
	}
}

func times(n int, work func()) {
	for ; n > 0; n-- {
		work()
	}
}

func untimed(b *testing.B, work func()) {
	b.StopTimer()
	defer b.StartTimer()
	work()
}

func maybeReset(b *testing.B, inLoop bool) {
	for i := 0; i < b.N; i++ {
		if inLoop {
			b.ResetTimer()
		}
		sink = Fib(10)
	}
}

var cached map[int]int

func cachedTable() map[int]int {
	if cached != nil {
		return cached
	}
	cached = table(200000)
	return cached
}

func BenchmarkByHelper(b *testing.B) {
	repeat(b, func() { sink = Fib(10) })
}

func BenchmarkByCount(b *testing.B) {
	times(b.N, func() { sink = Fib(10) })
}

func BenchmarkByHarness(b *testing.B) {
	harness{b}.run()
}

func BenchmarkByTable(b *testing.B) {
	for _, run := range []func(*testing.B){BenchmarkByHelper} {
		run(b)
	}
}

func BenchmarkSubByName(b *testing.B) {
	b.Run("helper", BenchmarkByHelper)
}

func BenchmarkSkipped(b *testing.B) {
	b.Skip("not ready")
}

func BenchmarkOwnTime(b *testing.B) {
	b.ReportMetric(float64(Fib(10)), "ns/op")
}

func BenchmarkParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			Fib(10)
		}
	})
}

func BenchmarkBatches(b *testing.B) {
	for done := 0; done < b.N; done += 100 {
		for i := done; i < done+100 && i < b.N; i++ {
			sink = Fib(10)
		}
	}
}

func BenchmarkWorkers(b *testing.B) {
	var group sync.WaitGroup
	for worker := 0; worker < 4; worker++ {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := 0; i < b.N/4; i++ {
				Fib(10)
			}
		}()
	}
	group.Wait()
}

func BenchmarkNInputs(b *testing.B) {
	keys := make([]string, b.N)
	for i := range keys {
		keys[i] = strconv.Itoa(i)
	}
	b.ResetTimer()
	for _, key := range keys {
		sink = strings.Count(key, "1")
	}
}

func BenchmarkIndexWraps(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Triangle(i%100) + Fib(i&7) + rand.Intn(b.N)
	}
}

func BenchmarkIndexAsKey(b *testing.B) {
	numbers := rand.Perm(1000)
	for i := 0; i < b.N; i++ {
		sink = sort.SearchInts(numbers, i)
	}
}

func BenchmarkKeepsResult(b *testing.B) {
	var last uint64
	for i := 0; i < b.N; i++ {
		last = Mix(uint64(i))
	}
	bitSink = last
}

func BenchmarkKeepsAlive(b *testing.B) {
	for i := 0; i < b.N; i++ {
		runtime.KeepAlive(Mix(uint64(i)))
	}
}

func BenchmarkNotInlined(b *testing.B) {
	for i := 0; i < b.N; i++ {
		MixApart(1)
	}
}

func BenchmarkHasEffect(b *testing.B) {
	for i := 0; i < b.N; i++ {
		MixAndCount(1)
	}
}

func BenchmarkRecursive(b *testing.B) {
	for i := 0; i < b.N; i++ {
		Fib(10)
	}
}

func BenchmarkLoopsOnConstant(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Triangle(1000)
	}
}

func BenchmarkLengthOfResult(b *testing.B) {
	for i := 0; i < b.N; i++ {
		_ = len(strconv.Itoa(i))
	}
}

func BenchmarkSmallSetup(b *testing.B) {
	known := table(100)
	for i := 0; i < b.N; i++ {
		sink = known[1]
	}
}

func BenchmarkResets(b *testing.B) {
	known := table(200000)
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink = known[1]
	}
}

func BenchmarkSetupUntimed(b *testing.B) {
	var known map[int]int
	untimed(b, func() { known = table(200000) })
	for i := 0; i < b.N; i++ {
		sink = known[1]
	}
}

func BenchmarkSetupCached(b *testing.B) {
	known := cachedTable()
	for i := 0; i < b.N; i++ {
		sink = known[1]
	}
}

func BenchmarkSetupAboveSub(b *testing.B) {
	known := table(200000)
	b.Run("sub", func(b *testing.B) {
		for i := 0; i < b.N; i++ {
			sink = known[1]
		}
	})
}

func BenchmarkTable(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = table(1000)[1]
	}
}

func BenchmarkCompile(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = regexp.MustCompile("a+b").NumSubexp()
	}
}

func BenchmarkFills(b *testing.B) {
	for i := 0; i < b.N; i++ {
		numbers := make([]int, 1000)
		for j := range numbers {
			numbers[j] = j
		}
		history = numbers
	}
}

func BenchmarkPausesForSetup(b *testing.B) {
	for i := 0; i < b.N; i++ {
		b.StopTimer()
		numbers := rand.Perm(10000)
		b.StartTimer()
		sort.Ints(numbers)
	}
}

func BenchmarkTimesOnlyWork(b *testing.B) {
	b.StopTimer()
	for i := 0; i < b.N; i++ {
		numbers := rand.Perm(10000)
		b.StartTimer()
		sort.Ints(numbers)
		b.StopTimer()
	}
}

func BenchmarkPausesSeldom(b *testing.B) {
	for i := 0; i < b.N; i++ {
		if i%100000 == 0 {
			b.StopTimer()
			runtime.GC()
			b.StartTimer()
		}
		bitSink = Mix(uint64(i))
	}
}

func BenchmarkStopsAtEnd(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
	b.StopTimer()
	table(200000)
}

func BenchmarkWarmsUp(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
}

func BenchmarkResetSwitchedOff(b *testing.B) {
	maybeReset(b, false)
}

func BenchmarkSortsCopy(b *testing.B) {
	numbers, scratch := rand.Perm(100), make([]int, 100)
	for i := 0; i < b.N; i++ {
		copy(scratch, numbers)
		sort.Ints(scratch)
	}
}

func BenchmarkSortsClone(b *testing.B) {
	numbers := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		clone := append([]int(nil), numbers...)
		order(clone)
	}
}

func BenchmarkSortsRefill(b *testing.B) {
	numbers, scratch := rand.Perm(100), []int{}
	for i := 0; i < b.N; i++ {
		scratch = append(scratch[:0], numbers...)
		InsertionSort(scratch)
	}
}

func BenchmarkSortsShuffled(b *testing.B) {
	numbers := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		rand.Shuffle(100, func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
		sort.Ints(numbers)
	}
}

func BenchmarkSortsInOrder(b *testing.B) {
	numbers := rand.Perm(100)
	sort.Ints(numbers)
	for i := 0; i < b.N; i++ {
		sort.Ints(numbers)
	}
}

func BenchmarkReverses(b *testing.B) {
	numbers := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		Reverse(numbers)
	}
}

func BenchmarkRewinds(b *testing.B) {
	reader := strings.NewReader("some text")
	for i := 0; i < b.N; i++ {
		reader.Seek(0, io.SeekStart)
		io.Copy(io.Discard, reader)
	}
}

func BenchmarkFreshReader(b *testing.B) {
	for i := 0; i < b.N; i++ {
		io.Copy(io.Discard, strings.NewReader("some text"))
	}
}

func BenchmarkReadsBack(b *testing.B) {
	var buffer bytes.Buffer
	reader := bufio.NewReader(&buffer)
	for i := 0; i < b.N; i++ {
		buffer.WriteString("line\n")
		reader.ReadString('\n')
	}
}

func BenchmarkResetsBuffer(b *testing.B) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	for i := 0; i < b.N; i++ {
		buffer.Reset()
		encoder.Encode(i)
	}
}

func BenchmarkPushesAndPops(b *testing.B) {
	var stack Stack
	for i := 0; i < b.N; i++ {
		stack.Push(i)
		stack.Pop()
	}
}

func BenchmarkPushesUpToLimit(b *testing.B) {
	var stack Stack
	for i := 0; i < b.N; i++ {
		stack.PushUpTo(i, 100)
	}
}

func BenchmarkTruncatesSometimes(b *testing.B) {
	var seen []int
	for i := 0; i < b.N; i++ {
		seen = append(seen, i)
		if len(seen) == 100 {
			seen = seen[:0]
		}
	}
}

func BenchmarkHasRoom(b *testing.B) {
	seen := make([]int, 0, b.N)
	for i := 0; i < b.N; i++ {
		seen = append(seen, i)
	}
}

func BenchmarkBoundedKeys(b *testing.B) {
	known := map[int]int{}
	for i := 0; i < b.N; i++ {
		known[i%100] = i
	}
}

func BenchmarkInsertsAndDeletes(b *testing.B) {
	known := map[int]int{}
	for i := 0; i < b.N; i++ {
		known[i] = i
		delete(known, i)
	}
}

func BenchmarkFreshString(b *testing.B) {
	for i := 0; i < b.N; i++ {
		text := ""
		for j := 0; j < 10; j++ {
			text += "x"
		}
		sink = len(text)
	}
}

func BenchmarkAppendsToCopy(b *testing.B) {
	base := make([]int, 3)
	for i := 0; i < b.N; i++ {
		longer := base
		longer = append(longer, i)
		sink = len(longer)
	}
}

func BenchmarkIgnoredLine(b *testing.B) {
	known := map[int]int{}
	for i := 0; i < b.N; i++ {
		known[i] = i // varscope:ignore, as growth is what this measures
	}
}

func BenchmarkRewritesCopy(b *testing.B) {
	text := make([]byte, 9)
	for i := 0; i < b.N; i++ {
		copy(text, "some text")
		Capitalise(text)
	}
}

func BenchmarkFreshTree(b *testing.B) {
	keys := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		tree := &Tree{}
		for _, key := range keys {
			tree.Insert(key)
		}
	}
}

func BenchmarkFreshChain(b *testing.B) {
	keys := rand.Perm(100)
	for i := 0; i < b.N; i++ {
		var chain *Tree
		for _, key := range keys {
			chain = &Tree{key, chain, nil}
		}
	}
}

func BenchmarkCutsOwnCopy(b *testing.B) {
	data := make([]byte, 64)
	for i := 0; i < b.N; i++ {
		sink = Blocks(data)
	}
}

func BenchmarkCapsN(b *testing.B) {
	if b.N > 1000000 {
		b.N = 1000000
	}
	for i := 0; i < b.N; i++ {
		sink = Fib(10)
	}
}

func BenchmarkReadsDevice(b *testing.B) {
	device, _ := os.Open("/dev/zero")
	block := make([]byte, 8)
	for i := 0; i < b.N; i++ {
		device.Read(block)
	}
}

func BenchmarkWalksDown(b *testing.B) {
	tree := &Tree{}
	for i := 0; i < b.N; i++ {
		tree.Least()
	}
}

func BenchmarkDeletesAbsentKey(b *testing.B) {
	known, key := table(9), -1
	for i := 0; i < b.N; i++ {
		delete(known, key)
	}
}
