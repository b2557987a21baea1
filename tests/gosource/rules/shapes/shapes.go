// Package shapes has an interface, two types that implement it and one that does not.
package shapes

import (
	"fmt"
	"math"
)

type Shape interface{ Area() float64 }

type Square struct{}

func (Square) Area() float64 { return math.Abs(1) }

type Circle struct{}

func (*Circle) Area() float64 {
	var area float64
	area += math.Abs(1)
	area += math.Abs(2)
	return area
}

func (*Circle) String() string { return fmt.Sprint(math.Abs(math.Abs(math.Abs(math.Abs(1))))) }

// Field has an Area too, but is no Shape.
type Field struct{}

func (Field) Area() int { return int(math.Abs(1)) }

func Twice(shape Shape) (one, other float64) { return shape.Area(), shape.Area() }
