package main

import "go/types"

// Hubs lead from calls whose callee is known only at run time to the functions that they might reach.

type interfaceMethod struct {
	hub    *node
	owner  *types.Interface
	method *types.Func
}

type signatureHub struct {
	hub       *node
	signature *types.Signature
}

type printedType struct {
	hub   *node
	named *types.Named
}

// methodHub stands for a call of an interface's method. Its edges come in link.
func (g *graph) methodHub(owner *types.Interface, method *types.Func) *node {
	key := methodKey{owner, method.Id()}
	if g.byKey[key] == nil {
		g.methods = append(g.methods, interfaceMethod{g.node(key), owner, method})
	}
	return g.node(key)
}

// signatureHub stands for a call of a function value. Plain func() has none: it would link everything.
func (g *graph) signatureHub(t types.Type) *node {
	if t == nil {
		return nil
	}
	signature, _ := t.Underlying().(*types.Signature)
	if signature == nil || shapeOf(signature) == [2]int{} {
		return nil
	}
	shape := shapeOf(signature)
	for _, known := range g.signatures[shape] {
		if types.Identical(known.signature, signature) {
			return known.hub
		}
	}
	g.signatures[shape] = append(g.signatures[shape], signatureHub{g.node(signature), signature})
	return g.node(signature)
}

// offerValue notes that a function, which may be nil, is used as a value of this type.
func (g *graph) offerValue(function *node, t types.Type) {
	if hub := g.signatureHub(t); hub != nil {
		g.guess(hub, function)
	}
}

// link adds the edges that can be known only once every type has all its methods.
func (g *graph) link() {
	for _, printed := range g.printed {
		for _, name := range []string{"String", "Error", "Format", "GoString"} {
			if method := findMethod(printed.named, nil, name); method != nil {
				g.guess(printed.hub, g.target(method, nil))
			}
		}
	}
	withMethod := map[string][]*types.Named{}
	for _, named := range g.declared {
		set := types.NewMethodSet(types.NewPointer(named))
		for i := 0; i < set.Len(); i++ {
			id := set.At(i).Obj().Id()
			withMethod[id] = append(withMethod[id], named)
		}
	}
	// The list grows meanwhile, as a type may take its method from an embedded interface.
	for i := 0; i < len(g.methods); i++ {
		call := g.methods[i]
		for _, named := range withMethod[call.method.Id()] {
			method := findMethod(named, call.method.Pkg(), call.method.Name())
			if method == nil || !implements(named, call.owner) {
				continue
			}
			if target := g.target(method, nil); target != nil {
				call.hub.Dispatch = append(call.hub.Dispatch, [2]int{target.number, g.node(named.Obj().Pos()).number})
			}
		}
	}
}

// implements is types.Implements for a type or a pointer to it, except that a signature with a type
// parameter in it fits any of the same shape: some instance may.
func implements(named *types.Named, owner *types.Interface) bool {
	for i := 0; i < owner.NumMethods(); i++ {
		method := findMethod(named, owner.Method(i).Pkg(), owner.Method(i).Name())
		if method == nil {
			return false
		}
		has, _ := method.Type().(*types.Signature)
		wanted, _ := owner.Method(i).Type().(*types.Signature)
		if has == nil || wanted == nil || shapeOf(has) != shapeOf(wanted) ||
			!types.Identical(has, wanted) && !isGeneric(has) && !isGeneric(wanted) {
			return false
		}
	}
	return true
}

func isGeneric(t types.Type) bool {
	switch t := unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Signature:
		return isGeneric(t.Params()) || isGeneric(t.Results())
	case *types.Tuple:
		for i := 0; i < t.Len(); i++ {
			if isGeneric(t.At(i).Type()) {
				return true
			}
		}
	case *types.Named:
		for i := 0; i < t.TypeArgs().Len(); i++ {
			if isGeneric(t.TypeArgs().At(i)) {
				return true
			}
		}
	case *types.Map:
		return isGeneric(t.Key()) || isGeneric(t.Elem())
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	}
	return false
}

func shapeOf(signature *types.Signature) [2]int {
	return [2]int{signature.Params().Len(), signature.Results().Len()}
}

func findMethod(t types.Type, from *types.Package, name string) *types.Func {
	object, _, _ := types.LookupFieldOrMethod(t, true, from, name)
	method, _ := object.(*types.Func)
	return method
}

// unalias is types.Unalias, which Go has only since 1.22.
func unalias(t types.Type) types.Type {
	if alias, ok := t.(interface{ Rhs() types.Type }); ok {
		return unalias(alias.Rhs())
	}
	return t
}

// namedOf gives T for a defined type T or *T, else nil.
func namedOf(t types.Type) *types.Named {
	if pointer, ok := unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := unalias(t).(*types.Named)
	return named
}

// interfaceOf gives the interface behind a type or type parameter, or nil.
func interfaceOf(t types.Type) *types.Interface {
	if t == nil {
		return nil
	}
	owner, _ := t.Underlying().(*types.Interface)
	return owner
}
