// Package classpath finds the JDK and reads the class files of the boot loader: from the JDK's
// run-time image, from --patch-module and from -Xbootclasspath/a. The JDK's own loaders read everything else.
//
// It never runs a program of the JDK, and needs only its release file and lib/modules.
// Everything in it is safe for concurrent use.
package classpath
