// Package classes holds the natives through which Java code loads and inspects classes: those of Class, ClassLoader,
// Module and their helpers. Package reflection holds the ones that deal with members.
package classes
