package main

// What the walk knows of built-ins and the standard library, whose code it does not read.

import (
	"go/types"
	"strings"
)

// Costs in nanoseconds, on the low side.
const (
	callCost   = 10
	mapCost    = 30
	formatCost = 80
	sortCost   = 50 // for each element
)

const (
	sorters = "sort.Ints sort.Strings sort.Float64s sort.Sort sort.Stable sort.Slice sort.SliceStable slices.Sort*"
	// These change nothing that they are given.
	readers = "strings.* strconv.* fmt.Sprint* sort.Search* sort.IsSorted sort.IntsAreSorted bytes.Index* bytes.Equal " +
		"bytes.Contains* bytes.Count slices.Index* slices.Contains* slices.BinarySearch* slices.Clone runtime.KeepAlive " +
		"container/list.Len container/list.Front container/list.Back sync.Load sync.Lock sync.Unlock"
	// These take as long as their data is.
	scanners = "strings.Index* strings.Count strings.Contains* strings.Repeat strings.Join strings.Split strings.Fields " +
		"strings.To* strings.Replace* bytes.Index* bytes.Count bytes.Contains* bytes.Repeat bytes.Equal bytes.To* " +
		"slices.Index* slices.Contains* slices.Clone slices.Reverse slices.Max slices.Min math/rand.Perm math/rand.Shuffle " +
		"crypto/* hash* encoding/json.* encoding/hex.* encoding/base64.*"
	growers = "container/list.PushBack container/list.PushFront container/heap.Push"
)

var slowCalls = map[string]float64{"crypto/rsa.GenerateKey": 1e7, "os/exec.Run": 1e6, "os/exec.Output": 1e6,
	"os/exec.CombinedOutput": 1e6}

func (w *walker) builtin(c callSite) value {
	first := c.argument(0)
	switch c.name {
	case "len":
		if first.isSize() {
			return value{role: first.role}
		}
		return value{length: first.amount()}
	case "make":
		size := c.argument(len(c.arguments) - 1)
		if _, isChannel := underlying(w.info.TypeOf(c.CallExpr)).(*types.Chan); isChannel || size.role == distinct {
			size = value{}
		}
		w.usedAsSize(size)
		w.spend(callCost + size.amount()/10)
		return value{role: size.role, length: c.argument(1).amount()}
	case "append":
		w.spend(2)
		w.handOverCode(c.arguments)
		return value{role: first.role, place: first.place, extended: first.place.root != nil}
	case "copy":
		w.affect(touched, first)
		if w.spendUnknown(2); first.role == c.argument(1).role {
			w.usedAsSize(first)
		}
	case "delete":
		if w.spendUnknown(callCost); first.role != count && !w.isFixed(c.argument(1)) {
			w.affect(emptied, first)
		} else {
			w.affect(touched, first)
		}
	case "clear":
		w.spendUnknown(callCost)
		if _, isMap := underlying(w.info.TypeOf(c.Args[0])).(*types.Map); isMap {
			w.affect(emptied, first)
		} else {
			w.affect(touched, first)
		}
	case "close":
		w.spendUnknown(callCost)
	}
	return value{}
}

// isFixed tells whether a key is the same in each iteration. To delete such a one is to measure a miss.
func (w *walker) isFixed(key value) bool {
	return key.constant != nil || key.role == plain && key.place.root != nil && w.variables[key.place.root].bornIn != w.loop
}

// handOverCode is handOver for values that are kept or read, and not changed.
func (w *walker) handOverCode(values []value) {
	for _, v := range values {
		v.place = place{}
		w.handOver(v)
	}
}

func (w *walker) sort(data value) value {
	if w.presorted[data.place] = w.loop == nil || w.presorted[data.place]; w.loop != nil && data.place.root != nil {
		w.affect(sorted, data)
		// The conditions within a sort are only those of its short cuts.
		w.loop.effects[len(w.loop.effects)-1].certain = w.branches == 0 || !w.isDriver
	}
	w.usedAsWholeSize(data)
	w.spendUnknown(sortCost * data.amount())
	return value{}
}

func (w *walker) rewrite(data value) value {
	w.affect(rewritten, data)
	w.usedAsSize(data)
	w.spendUnknown(data.amount())
	return value{}
}

// outsideCall is for any code that the walk does not enter.
func (w *walker) outsideCall(c callSite) value {
	name, first := strings.TrimSuffix(c.library, "/v2")+"."+c.name, c.argument(0)
	if c.library == "" && strings.HasPrefix(types.ExprString(c.Fun), "slices.") { // golang.org/x/exp's, or too new
		name = "slices." + c.name
	}
	switch {
	case among(name, sorters) && c.receiver != nil:
		return w.sort(*c.receiver)
	case among(name, sorters):
		return w.sort(first)
	case among(name, "slices.Compact* slices.DeleteFunc container/heap.Init"):
		return w.rewrite(first)
	case name == "sort.Reverse":
		return first
	case among(name, growers):
		w.grow(c.operands()[0])
	case name == "sync.Store" && c.receiver != nil && (first.role == index || first.role == distinct):
		w.grow(*c.receiver)
	case among(name, readers):
		w.handOverCode(c.arguments)
	default:
		w.handOverOperands(c)
	}
	for i, v := range c.arguments {
		isData := isShared(w.info.TypeOf(c.Args[i])) || isString(w.info.TypeOf(c.Args[i]))
		if among(name, scanners) && (isData || among(c.name, "Repeat Perm Shuffle")) {
			w.usedAsSize(v)
		}
		if isData && v.role == count && w.loop == nil && w.bench.timer != stopped && among(name, scanners) {
			w.bench.sizedUse = finding{kind: "n_as_size", at: w.at}
		}
	}
	return w.libraryResult(name, c)
}

func (w *walker) handOverOperands(c callSite) {
	for i, v := range c.operands() {
		if i -= len(c.operands()) - len(c.arguments); i >= 0 && v.role == testingB {
			// As a testing.TB it has no loop and no timer.
			if signature, ok := underlying(w.info.TypeOf(c.Fun)).(*types.Signature); ok && interfaceOf(parameterType(signature, i)) != nil {
				continue
			}
		}
		w.handOver(v)
	}
	if w.loop != nil && c.library == "" { // it may change any package variable
		w.loop.effects = append(w.loop.effects, effect{change: touched})
	}
}

func (w *walker) libraryResult(name string, c callSite) (result value) {
	first, cost := c.argument(0), callCost+slowCalls[name]
	w.usesRandom = w.usesRandom || strings.HasPrefix(name, "math/rand")
	switch {
	case name == "time.Sleep":
		cost += first.amount()
	case name == "math/rand.Perm":
		result = w.madeInput(c.name, value{role: first.role, length: first.amount()})
		cost += callCost * result.length
	case name == "math/rand.Shuffle":
		cost += callCost * first.amount()
	case among(name, "math/rand.Read crypto/rand.Read"):
		if cost += first.amount(); w.loop != nil && w.isDriver && w.bench.timer == running && first.amount() >= 10*sizeableData {
			w.markPrepared(first.place, &preparation{at: w.at, maker: c.name, loop: w.loop})
		}
	case among(name, "strings.Repeat bytes.Repeat"):
		result = value{role: c.argument(1).role, length: first.amount() * c.argument(1).amount()}
		if cost += result.length / 10; result.length >= 10*sizeableData {
			result = w.madeInput(c.name, result)
		}
	case among(name, "regexp.MustCompile regexp.Compile") && first.constant != nil:
		result = w.madeInput("Compile", result)
	case among(name, "os.ReadFile io/ioutil.ReadFile"):
		result = w.madeInput("Read", result)
	case among(name, "strings.NewReader bytes.NewReader bytes.NewBuffer* os.Open"):
		result = value{readable: first.role != count && !isDevice(first), prepared: first.prepared}
	case among(name, "math/rand.Int math/rand.Int63 math/rand.Int64 math/rand.Uint64 math/rand.Uint32 math/rand.Int31"):
		result.role = distinct
	case among(name, "fmt.Sprint* strconv.Itoa strconv.Format*"):
		for _, v := range c.arguments {
			if v.role == index || v.role == distinct {
				result.role = distinct
			}
		}
		if c.library == "fmt" {
			cost = formatCost
		}
	}
	if among(name, droppableCalls) {
		w.spend(1)
	} else {
		w.spendUnknown(cost)
	}
	return result
}

func isDevice(path value) bool {
	return path.constant != nil && strings.HasPrefix(path.constant.ExactString(), `"/dev/`)
}

func (w *walker) madeInput(maker string, v value) value {
	switch {
	case !w.isDriver || w.bench.timer != running:
	case w.loop == nil && v.role == count:
		v.prepared = &preparation{at: w.at, timing: w.bench.timing}
	case w.loop != nil && w.branches == 0 && (v.length == 0 || v.length >= sizeableData):
		v.prepared = &preparation{at: w.at, maker: maker, loop: w.loop}
	}
	return v
}

// streamCall follows readers that run dry and buffers that fill. It takes them out of the call's arguments,
// and tells whether nothing else is left to do.
func (w *walker) streamCall(c *callSite) (result value, done bool) {
	signature, _ := underlying(w.info.TypeOf(c.Fun)).(*types.Signature)
	for i, v := range c.arguments {
		wanted := namedOf(parameterType(signature, i))
		if wanted == nil || w.libraryOf(wanted.Obj()) != "io" || !v.readable && !v.writable {
			continue
		}
		writes := wanted.Obj().Name() == "Writer"
		if v.writable && !writes && w.loop == nil {
			w.readElsewhere[v.place] = true
		}
		switch {
		case c.receiver == nil && among(c.name, "New* new*"):
			result, done = value{place: v.place, role: v.role, readable: !writes && v.readable, writable: writes}, true
		case writes && c.name != "Reset":
			w.grow(v)
		case wanted.Obj().Name() == "Reader" && v.readable && c.name != "Reset":
			w.affect(drained, v)
		default:
			w.affect(touched, v)
		}
		c.arguments[i] = value{}
	}
	if stream := c.receiver; stream != nil && (stream.readable || stream.writable) {
		switch done = true; {
		case stream.readable && among(c.name, "Read ReadByte ReadRune ReadString ReadBytes ReadLine ReadAll Decode Scan WriteTo"):
			w.affect(drained, *stream)
		case stream.writable && among(c.name, "Write WriteByte WriteRune WriteString Encode"):
			w.grow(*stream)
		case !among(c.name, "Len Cap Size String Bytes Text Err Flush Close"):
			w.affect(touched, *stream)
		}
		w.handOverCode(c.arguments)
	}
	if done {
		w.spendUnknown(callCost)
	}
	return result, done
}
