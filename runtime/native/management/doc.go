// Package management holds the natives of java.management and jdk.management: the platform's management beans.
package management
