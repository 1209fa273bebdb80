// Package report shows many repositories at once, from the server's database or from a scan.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/detect"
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
	rows := make([]Row, len(stored))
	var decoding errgroup.Group
	decoding.SetLimit(runtime.GOMAXPROCS(0))
	for i := range stored {
		decoding.Go(func() error {
			row := rowOf(stored[i], guards[stored[i].Repository.ID])
			row.account, row.entry = stored[i].Account, Entry{
				Repository: row.Repository, URL: webURL + "/" + row.Repository, Status: row.Status, Note: row.Reason,
				Issue: row.Issue, Guard: row.Guard,
			}
			if err := row.entry.addStored(ctx, store, stored[i]); err != nil {
				return fmt.Errorf("%s: %w", row.Repository, err)
			}
			row.Reason, row.Attention = row.entry.Note, row.entry.Attention
			rows[i] = row
			return nil
		})
	}
	if err := decoding.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(ByAttention(a.entry, b.entry), cmp.Compare(a.ID, b.ID)) })
	return rows, nil
}

func entriesOf(rows []Row) []Entry {
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = row.entry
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

// addStored decodes only what is shown of a dialogue's state. The rest would take five times as long.
func (e *Entry) addStored(ctx context.Context, store *db.Store, row db.ReportRow) error {
	r := row.Repository
	stored, err := db.Optional(store.Dialogue(ctx, r.ID))
	if err != nil || stored.State == "" || r.RemovedAt != 0 {
		return err
	} else if !gjson.Valid(stored.State) {
		return errors.New("its stored state is not valid JSON")
	}
	var answer db.StandingAnswer
	var latest *detect.Result
	var assessed attention.Assessment
	parts := gjson.Parse(stored.State).Map()
	result, _ := sjson.Delete(parts["proposals"].Get("@reverse.0.result").Raw, "readings")
	if err := cmp.Or(decode(parts["config"].Raw, &answer.Config), decode(parts["gone"].Raw, &answer.Gone),
		decode(result, &latest), decode(r.Attention, &assessed)); err != nil {
		return err
	}
	if latest != nil {
		e.SetDetection(*latest, assessed.Upgraded(*latest, r.PushedAt.Time()))
	}
	if served := answer.Served(); served != nil && !row.Suspended {
		e.SetAnswer(*served)
	}
	return nil
}

// decode leaves the value as it is where nothing was stored.
func decode(text string, value any) error {
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), value)
}

func storedIn(ctx context.Context, store *db.Store, installation string) ([]db.ReportRow, error) {
	stored, err := store.Report(ctx)
	if err != nil || installation == "" {
		return stored, err
	}
	accounts := map[string]bool{}
	stored = slices.DeleteFunc(stored, func(s db.ReportRow) bool {
		accounts[s.Account] = true
		return !strings.EqualFold(installation, s.Account) &&
			installation != strconv.FormatInt(s.Repository.InstallationID, 10)
	})
	if len(stored) == 0 {
		return nil, fmt.Errorf("no installation is called %q; the database has: %s", installation,
			cmp.Or(strings.Join(slices.Sorted(maps.Keys(accounts)), ", "), "none"))
	}
	return stored, nil
}

func rowOf(stored db.ReportRow, guard Guard) Row {
	r := stored.Repository
	row := Row{
		Repository: r.FullName, ID: r.ID, Installation: r.InstallationID, Status: r.Status, Reason: r.Problem,
		Detected: r.DetectedWorkflow, Confidence: r.DetectedConfidence, Confirmed: r.ConfirmedWorkflow,
		Issue: r.IssueNumber, Guard: guard,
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
