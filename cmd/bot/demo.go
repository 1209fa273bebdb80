package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/branchwise/branchwise/internal/demo"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

type demoCommand struct {
	Path        string `arg:"" optional:"" help:"A local clone to show the App on. It is only read."`
	Sample      string `placeholder:"NAME" predictor:"sample" help:"A built-in history to show instead."`
	WriteAccess bool   `help:"Grant the optional write access, with which the App offers a pull request."`
	Port        int    `env:"PORT" placeholder:"PORT" help:"The page's port on 127.0.0.1. By default, any free one."`
}

var samples = wordsOf(workflow.Standard, "fresh")

func (*demoCommand) Help() string {
	return "The samples are " + phrase.List(samples, "and") + ". The default is gitflow."
}

func (c *demoCommand) Run(ctx context.Context) error {
	sample, err := c.sample()
	if err != nil {
		return err
	}
	running, err := demo.Start(ctx, demo.Options{
		Path: c.Path, Sample: sample, WriteAccess: c.WriteAccess, Port: c.Port,
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	if err != nil {
		return err
	}
	defer running.Close()
	fmt.Println("The demo is at", running.URL)
	fmt.Println("GitHub is simulated, and nothing leaves this machine. Press Ctrl-C to stop.")
	<-ctx.Done()
	return nil
}

func (c *demoCommand) sample() (workflow.Name, error) {
	name, _ := workflow.Parse(c.Sample)
	switch {
	case c.Sample == "":
		return workflow.GitFlow, nil
	case c.Path != "":
		return "", errors.New("give a path or --sample, not both")
	case c.Sample == "fresh":
		return workflow.Unclear, nil
	case slices.Contains(workflow.Standard, name):
		return name, nil
	}
	return "", fmt.Errorf("there is no sample %q: the samples are %s", c.Sample, phrase.List(samples, "and"))
}
