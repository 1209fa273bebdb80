package main

import (
	"context"
	"os"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/operator/report"
)

type reportCommand struct {
	Installation string `arg:"" optional:"" help:"An account's name or an installation's id. Default: all."`
	Format       string `enum:"table,csv,json,html" default:"table" help:"table, csv, json or html."`
	JSON         bool   `name:"json" help:"Short for --format json."`
	databaseFlags
	hostFlags
}

func (c *reportCommand) Run(ctx context.Context) error {
	store, err := db.OpenExisting(ctx, c.DatabaseURL)
	if err != nil {
		return err
	}
	defer store.Close()
	host, err := c.host()
	if err != nil {
		return err
	}
	rows, err := report.Rows(ctx, store, c.Installation, host.Web)
	switch {
	case err != nil:
		return err
	case c.JSON || c.Format == "json":
		return writeIndented(os.Stdout, rows)
	case c.Format == "csv":
		return report.CSV(os.Stdout, rows)
	case c.Format == "html":
		return report.PageOf(rows).Write(os.Stdout)
	}
	return report.Table(os.Stdout, rows)
}
