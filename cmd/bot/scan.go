package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/operator/scan"
	"github.com/branchwise/branchwise/internal/server/rollout"
)

type scanCommand struct {
	Owner  string `arg:"" help:"An organisation or a user on GitHub, or a folder of clones. @NAME is never a folder."`
	Format string `enum:"table,json,csv,html" default:"table" help:"table, json, csv or html."`

	Include []string `env:"INCLUDE_REPOSITORIES" placeholder:"acme/web-*" help:"Scan only these."`
	Exclude []string `env:"EXCLUDE_REPOSITORIES" placeholder:"acme/old-*" help:"Leave these out."`
	All     bool     `help:"Read every repository in full, forks and archived and idle ones too. It may take hours."`
	NoCache bool     `help:"Neither use what an earlier scan read, nor keep what this one reads."`
	Pack    string   `env:"RULE_PACK" default:"default" placeholder:"NAME" help:"default, classic, or a pack file."`
	historyFlags
}

func (c *scanCommand) Run(ctx context.Context) error {
	pack, err := loadPack(c.Pack)
	if err != nil {
		return err
	}
	progress := &scanProgress{out: os.Stderr, isTerminal: term.IsTerminal(int(os.Stderr.Fd()))}
	scanner := &scan.Scan{
		Pack: pack, Policy: rollout.Policy{Include: c.Include, Exclude: c.Exclude}, All: c.All, Progress: progress.show,
	}
	if err := scanner.Policy.Validate(); err != nil {
		return err
	}
	page := report.Page{Made: time.Now()}
	if info, statErr := os.Stat(c.Owner); statErr == nil && info.IsDir() && !strings.HasPrefix(c.Owner, "@") {
		folder, _ := filepath.Abs(c.Owner)
		page.Subject = filepath.Base(folder)
		page.Notes = []string{"These are clones, which hold no pull requests, so no base was checked."}
		page.Entries, err = scanner.OfFolder(ctx, c.Owner)
	} else {
		page.Subject = strings.TrimPrefix(strings.TrimSpace(c.Owner), "@")
		page.Entries, err = c.scanAccount(ctx, scanner, page.Subject)
	}
	if progress.end(); err != nil {
		return err
	}
	page.Notes = append(scan.Summary(page.Entries), page.Notes...)
	if err := c.write(os.Stdout, page); err != nil {
		return err
	}
	has := func(status string) bool {
		return slices.ContainsFunc(page.Entries, func(e report.Entry) bool { return e.Status == status })
	}
	if has(scan.Glanced) {
		page.Notes = append(page.Notes, "To read them all, add --all.")
	}
	fmt.Fprintf(os.Stderr, "\n%s\n", strings.Join(page.Notes, " "))
	if has(scan.Failed) && !has(scan.Read) && !has(scan.Partial) {
		return errors.New("no repository could be read")
	}
	return nil
}

func (c *scanCommand) scanAccount(ctx context.Context, scanner *scan.Scan, owner string) ([]report.Entry, error) {
	if !ghhost.IsName(owner) {
		return nil, fmt.Errorf("%q is neither a folder nor the name of an account; "+
			"for one repository, use `bot detect`", c.Owner)
	}
	account := scan.Account{Owner: owner, Token: strings.TrimSpace(c.Token)}
	if account.Token == "" {
		return nil, fmt.Errorf("there is no folder %s, and reading from GitHub needs a token: set GITHUB_TOKEN, "+
			"for example to the output of `gh auth token`", owner)
	}
	var err error
	if account.Host, err = c.host(); err != nil {
		return nil, err
	}
	if !c.NoCache {
		dir, err := os.UserCacheDir()
		if err == nil {
			account.Cache, err = scan.OpenCache(filepath.Join(dir, "branchwise", "scan"),
				account.Host.GraphQL, version(), scanner.Pack)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "This scan cannot be resumed if it stops: %v\n", err)
		}
	}
	entries, err := scanner.OfAccount(ctx, account)
	switch {
	case err == nil || ctx.Err() == nil:
		return entries, err
	case account.Cache == scan.Cache{}:
		return nil, errors.New("interrupted")
	}
	return nil, errors.New("interrupted; run the same command again to go on from here")
}

func (c *scanCommand) write(out io.Writer, page report.Page) error {
	switch c.Format {
	case "json":
		return writeIndented(out, page.Entries)
	case "csv":
		return report.EntryCSV(out, page.Entries)
	case "html":
		return page.Write(out)
	}
	return report.EntryTable(out, page.Entries)
}

// scanProgress draws a bar in a terminal. Elsewhere it writes a line for each stage, hundred and wait.
type scanProgress struct {
	out        io.Writer
	isTerminal bool
	bar        *progressbar.ProgressBar
	last       scan.Progress
}

func (s *scanProgress) show(p scan.Progress) {
	const linesEvery = 100
	last := s.last
	s.last = p
	label := p.Stage
	if p.Waiting != "" {
		label += " (" + p.Waiting + ")"
	}
	switch {
	case s.isTerminal:
		if p.Stage != last.Stage {
			s.end()
			s.bar = progressbar.NewOptions(max(p.Total, 1), progressbar.OptionSetWriter(s.out),
				progressbar.OptionShowCount(), progressbar.OptionSetWidth(16), progressbar.OptionClearOnFinish(),
				progressbar.OptionSetPredictTime(false))
		}
		s.bar.Describe(label)
		_ = s.bar.Set(p.Done)
	case p.Total == 0 && p.Waiting == "":
	case p.Stage != last.Stage, p.Done/linesEvery != last.Done/linesEvery, p.Waiting != "" && p != last:
		fmt.Fprintf(s.out, "%s: %d of %d\n", label, p.Done, p.Total)
	}
}

func (s *scanProgress) end() {
	if s.bar != nil {
		_ = s.bar.Clear()
	}
}
