// Package reflection holds the natives of java.lang.reflect, and converts between its objects and the VM's records.
// The slot of a Field, Method or Constructor is the member's index in its class's records.
package reflection
