package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect"
)

type auditCommand struct {
	Labels      string   `arg:"" optional:"" help:"A tab-separated file that labels the workflow or the rules of each repository."`
	From        []string `default:"clones" enum:"clones,api,sandbox" placeholder:"SOURCE" help:"How to read the repositories: clones (the default), api (GitHub), or sandbox (the clones and their pulls.json, through the App's reader)."`
	Clones      string   `type:"existingdir" placeholder:"DIR" help:"The folder that holds owner/name for each repository; by default that of the labels."`
	Pack        string   `env:"RULE_PACK" default:"default" placeholder:"NAME" help:"The pack in use, which must pass the gate: default, classic, or the path of a pack file."`
	Gate        float64  `default:"80" placeholder:"PERCENT" help:"Fail when the pack in use is right on less than this (${default})."`
	Fit         string   `placeholder:"FILE" help:"Fit a pack to the labels and to people's answers, and write it here. The gate then applies to its cross-validated score."`
	Replay      bool     `help:"Replay the clones' merged pull requests through the check and the pre-push hook. It needs no labels."`
	Report      string   `placeholder:"FILE" help:"Write the report here instead of printing it."`
	JSON        bool     `help:"Report in JSON instead of Markdown."`
	DatabaseURL string   `name:"database-url" env:"DATABASE_URL" placeholder:"URL" help:"The server's database, for the answers that people gave."`
	historyFlags
}

func (c *auditCommand) Validate() error {
	switch {
	case c.Replay && c.Labels == "" && c.Clones == "":
		return errors.New("--replay needs --clones, or a file that lists the repositories")
	case !c.Replay && c.Labels == "" && c.DatabaseURL == "":
		return errors.New("give a labels file, or set DATABASE_URL to audit the answers that people gave")
	case !(c.Gate == 0 || c.Gate > 1 && c.Gate <= 100):
		return errors.New("--gate is a percentage, such as 80, or 0 for no gate")
	}
	return nil
}

func (c *auditCommand) Run(ctx context.Context) error {
	if c.Replay {
		return c.replay(ctx)
	}
	inUse, err := loadPack(c.Pack)
	if err != nil {
		return err
	}
	plan := audit.Plan{Packs: []*detect.Pack{inUse, detect.Default(), detect.Classic()}}
	if c.Fit != "" {
		plan.Fit = strings.TrimSuffix(filepath.Base(c.Fit), filepath.Ext(c.Fit))
	}
	if plan.Answers, err = c.answers(ctx); err != nil {
		return err
	}
	if plan.Labels, plan.Sources, err = c.labelled(); err != nil {
		return err
	}
	bar := progressbar.NewOptions(max(1, len(plan.Labels)*len(plan.Sources)),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription("Reading"), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
	report, err := plan.Run(ctx, func() { _ = bar.Add(1) })
	if err != nil {
		return err
	}
	failure := report.Gate(c.Gate / 100)
	if report.Fitted != nil {
		if failure != nil {
			failure = fmt.Errorf("%w; %s was not written", failure, c.Fit)
		} else {
			failure = writePack(c.Fit, report.Fitted)
		}
	}
	return errors.Join(c.write(report), failure)
}

func writePack(path string, pack *detect.Pack) error {
	text, err := pack.YAML()
	if err != nil {
		return err
	}
	text = append([]byte("# Written by `bot audit --fit`.\n"), text...)
	if _, err := detect.ParsePack(text); err != nil {
		return fmt.Errorf("%s takes its name from the file, and would not load: %w", path, err)
	}
	return atomicwriter.WriteFile(path, text, 0o644)
}

// answers is nil without a database.
func (c *auditCommand) answers(ctx context.Context) ([]audit.Answer, error) {
	if c.DatabaseURL == "" {
		return nil, nil
	}
	store, err := db.OpenExisting(ctx, c.DatabaseURL)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	verdicts, err := store.Answers(ctx)
	answers := make([]audit.Answer, len(verdicts))
	for i, verdict := range verdicts {
		answers[i] = audit.Answer(verdict)
	}
	return answers, err
}

func (c *auditCommand) labelled() (labels []audit.Label, sources []audit.Source, err error) {
	if c.Labels == "" {
		return nil, nil, nil
	}
	file, err := os.Open(c.Labels)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if labels, err = audit.ReadLabels(file); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", c.Labels, err)
	}
	dir := cmp.Or(c.Clones, filepath.Dir(c.Labels))
	if slices.Contains(c.From, "api") {
		api, err := c.api()
		if err != nil {
			return nil, nil, err
		}
		sources = append(sources, api)
	}
	if slices.Contains(c.From, "sandbox") {
		sources = append(sources, source.Sandbox(dir))
	}
	if slices.Contains(c.From, "clones") {
		sources = append(sources, source.Clones(dir))
	}
	return labels, sources, nil
}

func (c *auditCommand) write(report interface{ WriteMarkdown(io.Writer) error }) (err error) {
	var text bytes.Buffer
	if c.JSON {
		err = writeIndented(&text, report)
	} else {
		err = report.WriteMarkdown(&text)
	}
	if err != nil {
		return err
	}
	if c.Report != "" {
		return atomicwriter.WriteFile(c.Report, text.Bytes(), 0o644)
	}
	_, err = text.WriteTo(os.Stdout)
	return err
}
