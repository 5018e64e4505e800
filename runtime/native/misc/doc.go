// Package misc holds the natives of jdk.internal.misc and its neighbours. Unsafe's loads, stores and fences are not
// here: they are generated code.
package misc
