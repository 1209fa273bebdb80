// Package report shows many repositories at once, from the server's database or from a scan.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/server/worker"
)

// Row is one repository.
type Row struct {
	Repository   string  `json:"repository"`
	ID           int64   `json:"id"`
	Installation int64   `json:"installation"`
	Status       string  `json:"status"`
	Detected     string  `json:"detected"`
	Confidence   float64 `json:"confidence"`
	Confirmed    string  `json:"confirmed"`
	Issue        int64   `json:"issue,omitempty"`
	Reason       string  `json:"reason"` // why it was skipped, or what is wrong
	Guard        Guard   `json:"guard,omitzero"`

	Attention attention.Assessment `json:"attention,omitzero"`

	account string
	entry   Entry
}

// Rows lists the repositories of the installation with that account name or id, or of all, in the order of
// ByAttention. webURL is GitHub's address.
func Rows(ctx context.Context, store *db.Store, installation, webURL string) ([]Row, error) {
	stored, err := storedIn(ctx, store, installation)
	rows := []Row{}
	for _, s := range stored {
		row := rowOf(s)
		entry := Entry{
			Repository: row.Repository, URL: webURL + "/" + row.Repository, Status: row.Status, Note: row.Reason,
			Issue: row.Issue, Guard: row.Guard,
		}
		if s.Repository.RemovedAt == 0 {
			if err := entry.addStored(ctx, store, s.Repository); err != nil {
				return nil, fmt.Errorf("%s: %w", row.Repository, err)
			}
		}
		row.Reason, row.Attention, row.account, row.entry = entry.Note, entry.Attention, s.Account, entry
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return ByAttention(a.entry, b.entry) })
	return rows, err
}

func entriesOf(rows []Row) (entries []Entry) {
	for _, row := range rows {
		entries = append(entries, row.entry)
	}
	return entries
}

// PageOf shows the rows, each with its detection and answer.
func PageOf(rows []Row) Page {
	page := Page{
		Made: time.Now(), Entries: entriesOf(rows),
		Notes: []string{"It shows what the App last read, and the answers that it holds."},
	}
	accounts := map[string]bool{}
	for _, row := range rows {
		accounts[row.account] = true
	}
	if page.Subject = phrase.Counted(len(accounts), "account"); len(accounts) == 1 {
		page.Subject = rows[0].account
	}
	return page
}

func (e *Entry) addStored(ctx context.Context, store *db.Store, r db.Repository) error {
	stored, err := db.Optional(store.Dialogue(ctx, r.ID))
	if err != nil || stored.State == "" {
		return err
	}
	var state dialogue.State
	if err := json.Unmarshal([]byte(stored.State), &state); err != nil {
		return err
	}
	var assessed attention.Assessment
	if r.Attention != "" {
		if err := json.Unmarshal([]byte(r.Attention), &assessed); err != nil {
			return err
		}
	}
	if latest := state.Latest(); latest != nil {
		e.SetDetection(*latest, assessed.Upgraded(*latest, r.PushedAt.Time()))
	}
	answer, err := store.Config(ctx, r.ID)
	if answer != nil {
		e.SetAnswer(*answer)
	}
	return err
}

type storedRow struct {
	db.ReportRow
	guard Guard
}

func storedIn(ctx context.Context, store *db.Store, installation string) (rows []storedRow, err error) {
	stored, err := store.Report(ctx)
	if err != nil {
		return nil, err
	}
	counts, err := store.GuardCounts(ctx)
	if err != nil {
		return nil, err
	}
	guards := map[int64]Guard{}
	for _, c := range counts {
		guards[c.RepositoryID] = Guard{Checked: c.Checked, Caught: c.Caught, Moved: c.Moved, Accepted: c.Accepted}
	}
	var accounts []string
	for _, s := range stored {
		accounts = append(accounts, s.Account)
		if installation == "" || strings.EqualFold(installation, s.Account) ||
			installation == strconv.FormatInt(s.Repository.InstallationID, 10) {
			rows = append(rows, storedRow{s, guards[s.Repository.ID]})
		}
	}
	if len(rows) == 0 && installation != "" {
		slices.Sort(accounts)
		return nil, fmt.Errorf("no installation is called %q; the database has: %s", installation,
			cmp.Or(strings.Join(slices.Compact(accounts), ", "), "none"))
	}
	return rows, nil
}

func rowOf(stored storedRow) Row {
	r := stored.Repository
	row := Row{
		Repository: r.FullName, ID: r.ID, Installation: r.InstallationID, Status: r.Status, Reason: r.Problem,
		Detected: r.DetectedWorkflow, Confidence: r.DetectedConfidence, Confirmed: r.ConfirmedWorkflow,
		Issue: r.IssueNumber, Guard: stored.guard,
	}
	unasked := r.Status == "" || r.Status == worker.StatusWaiting || r.Status == worker.StatusEmpty
	switch {
	case r.RemovedAt != 0:
		row = Row{Repository: r.FullName, ID: r.ID, Installation: r.InstallationID, Status: "removed"}
		row.Reason = "to be erased on " + r.RemovedAt.Add(worker.KeepRemovedFor).Time().Format("2006-01-02")
	case stored.Suspended:
		row.Status = "suspended"
	case unasked && r.SkipReason != "":
		row.Status, row.Reason = "skipped", strings.TrimSuffix(r.SkipReason+"; "+r.Problem, "; ")
	case r.Status == worker.StatusEmpty:
		row.Status, row.Reason = "skipped", rollout.Empty
	case r.Status == "":
		row.Status = "unread"
	case r.Status == worker.StatusWaiting && r.AdmittedAt == 0:
		row.Reason = cmp.Or(row.Reason, "the daily limit on issues")
	}
	return row
}
