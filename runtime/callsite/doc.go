// Package callsite links the invokedynamic instructions that javac writes for lambdas, string concatenation, records and
// pattern switches.
//
// The JDK's bootstrap methods build those from method handles, which costs a short program more than all of its own
// code does. This package writes the equivalent class directly. It accepts only a site that is plainly well formed, and
// reports no error: any other site goes to the JDK's bootstrap method, which links it or throws as usual.
package callsite
