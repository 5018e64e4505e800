package options

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A LogTopic is something that -Xlog and -verbose can report.
type LogTopic uint8

// The log topics.
const (
	LogGC LogTopic = iota
	LogClassLoad
	LogClassUnload
	LogCache
	LogJNI
)

var topicTags = [...]string{"gc", "class+load", "class+unload", "cache", "jni+resolve"}

// A Log sends one topic to one destination.
type Log struct {
	Topic       LogTopic
	Destination string // "stdout", "stderr" or a file's path
	output      io.Writer
	start       time.Time
}

// Logging reports whether a topic is logged.
func (o *Options) Logging(topic LogTopic) bool {
	return slices.ContainsFunc(o.Logs, func(l Log) bool { return l.Topic == topic })
}

// Logf writes one line about a topic, if it is logged, with HotSpot's default decorations.
func (o *Options) Logf(topic LogTopic, format string, args ...any) {
	for _, l := range o.Logs {
		if l.Topic == topic && l.output != nil {
			tags := strings.ReplaceAll(topicTags[topic], "+", ",")
			fmt.Fprintf(l.output, "[%.3fs][info][%s] %s\n", time.Since(l.start).Seconds(), tags, fmt.Sprintf(format, args...))
		}
	}
}

// SetLogging starts or stops logging a topic to standard output in a running VM, whose threads must be stopped.
func (o *Options) SetLogging(topic LogTopic, on bool) {
	if o.setLog(topic, "stdout", on); on {
		l := &o.Logs[len(o.Logs)-1]
		l.output, l.start = os.Stdout, time.Now()
	}
}

// applyLog handles what follows "-Xlog:": selections, then optionally an output, decorators and
// output options. Tags that only HotSpot has select nothing.
func (o *Options) applyLog(text string) {
	if text == "disable" {
		o.Logs = nil
		return
	}
	selections, rest, _ := strings.Cut(text, ":")
	destination, _, _ := strings.Cut(strings.TrimPrefix(rest, "file="), ":")
	if destination = strings.Trim(destination, `"`); destination == "" {
		destination = "stdout"
	}
	for selection := range strings.SplitSeq(selections, ",") {
		tags, level, _ := strings.Cut(selection, "=")
		for topic, name := range topicTags {
			if tags == "all" || tags == "" || matchWildcards(tags, name) {
				o.setLog(LogTopic(topic), destination, level != "off" && level != "error" && level != "warning")
			}
		}
	}
}

func (o *Options) setLog(topic LogTopic, destination string, enabled bool) {
	o.Logs = slices.DeleteFunc(o.Logs, func(l Log) bool { return l.Topic == topic && l.Destination == destination })
	if enabled {
		o.Logs = append(o.Logs, Log{Topic: topic, Destination: destination})
	}
}

// openLogs opens the log files. It appends, so that the log of an earlier run is not lost.
func (o *Options) openLogs() error {
	for i := range o.Logs {
		l := &o.Logs[i]
		l.start = time.Now()
		switch l.Destination {
		case "stdout":
			l.output = os.Stdout
		case "stderr":
			l.output = os.Stderr
		default:
			expand := strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", l.start.Format("2006-01-02_15-04-05"))
			file, err := os.OpenFile(expand.Replace(l.Destination), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
			if err != nil {
				return fmt.Errorf("Cannot write the log: %w", err)
			}
			l.output = file
		}
	}
	return nil
}
