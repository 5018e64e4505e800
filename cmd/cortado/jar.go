package main

import (
	"bytes"
	"fmt"
	"os"
)

// A zip file ends with a record that has this signature, and then a comment of at most 65,535 bytes.
const (
	zipEndSignature = "PK\x05\x06"
	longestZipEnd   = 22 + 1<<16
)

// checkJar names the cause if a file cannot be a whole jar, which the JDK would report only as "an unexpected error".
// It reads just the end, where archive/zip would read the whole directory at every start.
func checkJar(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("Error: Unable to access jarfile %s", path)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		end := make([]byte, min(info.Size(), longestZipEnd))
		if _, err := file.ReadAt(end, info.Size()-int64(len(end))); err == nil && bytes.Contains(end, []byte(zipEndSignature)) {
			return nil
		}
	}
	return fmt.Errorf("Error: Invalid or corrupt jarfile %s: it is not a zip file, or has been cut short", path)
}
