// Package foreign holds the natives of the foreign function API.
//
// The JDK works out which register or stack slot each argument goes to. A downcall is then generated code. An upcall passes
// through a registers record, which assembly moves to and from the machine's own, and comes to Go as JNI's functions do.
package foreign
