// Package cache keeps files between runs in the user's cache folder. It knows nothing of what they hold.
//
// A file is replaced by renaming, never rewritten, so a reader sees all of one version. [Folder.Open] hands out a file
// only if nobody else could have written it, it was made for the caller's [Key], and its checksum is right. Reading a
// large file on every start would cost more than it saves, so a file that has passed is given a seal: a symbolic link
// beside it that spells out its [Stamp]. The checksum is computed again whenever the stamp differs.
//
// Every failure here means only that there is no cache. Callers log the error and go on.
package cache
