package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/audit/replay"
)

// replay runs `bot audit --replay`.
func (c *auditCommand) replay(ctx context.Context) error {
	folder, err := filepath.Abs(cmp.Or(c.Clones, filepath.Dir(c.Labels)))
	if err != nil {
		return err
	}
	names, err := c.listed(folder)
	if err != nil {
		return err
	} else if len(names) == 0 {
		return fmt.Errorf("there is nothing to replay: put each full clone at OWNER/NAME in %s", folder)
	}
	results := make([]replay.Result, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, name := range names {
		group.Go(func() (err error) {
			if results[i], err = replay.Run(ctx, name, filepath.Join(folder, name)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	total := replay.Result{Misses: []string{}}
	for _, result := range results {
		total.Add(result)
	}
	return c.write(total)
}

// listed gives the first column of the labels, or without any, each clone at owner/name in the folder.
func (c *auditCommand) listed(folder string) (names []string, err error) {
	if c.Labels == "" {
		found, err := fs.Glob(os.DirFS(folder), "*/*/.git")
		for _, file := range found {
			names = append(names, strings.TrimSuffix(file, "/.git"))
		}
		return names, err
	}
	text, err := os.ReadFile(c.Labels)
	_, rows, _ := strings.Cut(string(text), "\n")
	for row := range strings.Lines(rows) {
		if fields := strings.Fields(row); len(fields) > 0 {
			names = append(names, fields[0])
		}
	}
	return names, err
}
