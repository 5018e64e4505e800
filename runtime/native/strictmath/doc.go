// Package strictmath computes the elementary functions exactly as java.lang.StrictMath specifies: each result
// has the bits that the algorithms of fdlibm 5.3 give. Package math's results differ in the last place.
//
// The order of operations is therefore part of the specification. Go may fuse a product with a sum, which
// changes the rounding, so every product that feeds a sum goes through mul.
package strictmath
