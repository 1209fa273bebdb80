// Package immutable changes slices by copying them. States share their slices, so none is changed in place.
package immutable

import "slices"

// Append returns a copy of list that ends in item and holds at most limit items.
func Append[S ~[]T, T any](list S, item T, limit int) S {
	return slices.Concat(list[max(0, len(list)+1-limit):], S{item})
}

// Without returns a copy of list that lacks the items to drop.
func Without[S ~[]T, T any](list S, drop func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// Except returns a copy of list that lacks these items.
func Except[S ~[]T, T comparable](list S, items ...T) S {
	return Without(list, func(item T) bool { return slices.Contains(items, item) })
}
