// Package image saves a booted VM as a file, and starts later runs from that.
//
// The reservation holds no address, so an image is only its used pages, mapped privately wherever the new reservation
// is. What the JDK's boot learnt of the process that made the image is either part of the [Plan]'s key or redone by
// [Resume]; process.go lists both. Go's side of the VM is never saved: every package rebuilds it on demand.
package image
