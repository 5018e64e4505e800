package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// An Experiment runs every program under every setting.
type Experiment struct {
	Programs     []Program
	Settings     []Setting
	Flag         string // the flag that the settings vary; empty for a comparison
	Rounds       int
	Timeout      time.Duration // for one run
	IgnoreOutput bool
	Folder       string    // an empty folder for the runs' output and caches
	Progress     io.Writer // gets a line for each run
}

// Run carries out the experiment. If ctx ends first, the report holds the runs that had finished.
func (e *Experiment) Run(ctx context.Context) (*Report, error) {
	report := &Report{Flag: e.Flag, Rounds: e.Rounds, Started: time.Now().Truncate(time.Second), Machine: describeMachine()}
	err := e.tryVMs(ctx)
	for i := 0; i < len(e.Programs) && err == nil; i++ {
		group := &Group{Program: e.Programs[i].Name, Arguments: e.Programs[i].Arguments}
		for _, s := range e.Settings {
			group.Results = append(group.Results, &Result{Setting: s})
		}
		err = e.measure(ctx, group, i)
		group.conclude(e.IgnoreOutput)
		report.Groups = append(report.Groups, group)
	}
	if report.Interrupted = errors.Is(err, context.Canceled); report.Interrupted {
		err = nil
	}
	return report, err
}

// tryVMs starts each setting once, which shows a bad flag at once and lets cortado write its boot image.
func (e *Experiment) tryVMs(ctx context.Context) error {
	for _, s := range e.Settings {
		if _, err := e.run(ctx, s, []string{"-version"}); err != nil {
			return fmt.Errorf("%s does not start: %w", s.Name, err)
		}
	}
	return nil
}

func (e *Experiment) measure(ctx context.Context, g *Group, number int) error {
	done, total := number*e.Rounds*len(e.Settings), len(e.Programs)*e.Rounds*len(e.Settings)
	for round := range e.Rounds {
		for turn := range g.Results {
			r := g.Results[(turn+round)%len(g.Results)] // so that none always follows the same other
			if done++; r.Failure != "" {
				continue
			}
			fmt.Fprintf(e.Progress, "[%d/%d] %s, %s: ", done, total, printable(g.Program), printable(r.Setting.Name))
			outcome, err := e.add(ctx, g, r)
			if fmt.Fprintln(e.Progress, outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

// add adds a run to a result, or its failure.
func (e *Experiment) add(ctx context.Context, g *Group, r *Result) (outcome string, err error) {
	run, err := e.run(ctx, r.Setting, g.Arguments)
	for i := 0; err == nil && len(r.Runs) == 0 && i < r.Setting.rehearsals; i++ {
		run, err = e.run(ctx, r.Setting, g.Arguments)
	}
	if failed, ok := errors.AsType[failure](err); ok {
		r.Failure, r.Runs = string(failed), nil
		return "failed", nil
	} else if err != nil {
		return "stopped", err
	}
	r.Runs = append(r.Runs, run)
	return seconds(run.Wall), nil
}

// conclude checks the outputs, and then summarises the results that stand.
func (g *Group) conclude(ignoreOutput bool) {
	if g.Output = "not compared"; !ignoreOutput {
		g.compareOutputs()
	}
	for _, r := range g.Results {
		r.summarize()
	}
	g.rank()
}

// reference returns the result that the others are held against: HotSpot's, or else the first with any runs.
func (g *Group) reference() *Result {
	var first *Result
	for _, r := range g.Results {
		if len(r.Runs) > 0 && (first == nil || r.Setting.Name == HotSpot) {
			first = r
		}
	}
	return first
}

func (g *Group) compareOutputs() {
	reference := g.reference()
	if reference == nil {
		return
	}
	differs := func(run Run) bool { return run.Output != reference.Runs[0].Output }
	if slices.ContainsFunc(reference.Runs, differs) {
		g.Output = "not compared, as it changes from run to run under " + reference.Setting.Name
		return
	}
	g.Output = "the same in every run that finished"
	for _, r := range g.Results {
		if slices.ContainsFunc(r.Runs, differs) {
			g.Output = "differs; if it is meant to, use --ignore-output"
			r.Failure, r.Runs = "its output differs from that of "+reference.Setting.Name, nil
		}
	}
}
