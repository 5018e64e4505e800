// Package foreign holds the natives of the foreign function API.
//
// The JDK works out which register or stack slot each argument goes to. A call in either direction then passes through
// a registers record, which assembly moves to or from the machine's own.
package foreign
