// Package lang holds the natives of java.lang that concern objects, threads, exceptions and the process.
package lang
