package pacing

import (
	"context"
	"time"

	"github.com/branchwise/branchwise/db"
)

// WriteGap is the spacing that GitHub asks for. It also keeps writes under 80 a minute.
const WriteGap = time.Second

// GitHub allows 500 pieces of content an hour. Edits may count, so we count them.
const (
	writesPerHour           = 480
	backgroundWritesPerHour = 360
)

// How many gaps a write waits in line before it is put off. Background work joins only a
// short line, so a person's write is never far back.
const (
	longestLine           = 5
	longestBackgroundLine = 1
	longestLineOnceJoined = 60
)

type joinedKey struct{}

// Together makes the writes under a context one run: once the first is in line, the others
// wait for their turns, so that a job is not put off halfway. It is for one goroutine.
func Together(ctx context.Context) context.Context {
	return context.WithValue(ctx, joinedKey{}, new(bool))
}

// JoinLine returns a Wait if a write would be put off now. Call it under Together, before
// reads that would be wasted in that case.
func (p *Pacer) JoinLine(ctx context.Context, installationID int64) error {
	_, err := p.nextTurn(ctx, p.store.Queries, installationID)
	return err
}

// awaitTurnToWrite books the installation's next free moment and sleeps until then.
func (g *guard) awaitTurnToWrite(ctx context.Context) error {
	var turn db.Time
	err := g.store.Transact(ctx, func(q *db.Queries) (err error) {
		if err := q.LockPacing(ctx, g.installationID); err != nil {
			return err
		}
		if turn, err = g.nextTurn(ctx, q, g.installationID); err != nil {
			return err
		}
		return q.AddWrite(ctx, g.installationID, turn, true)
	})
	if err != nil {
		return err
	}
	return SleepUntil(ctx, turn.Time())
}

// awaitGapForCheck sleeps until nobody else is in line, and takes that moment. It books nothing ahead,
// so a person's write never waits for more than one check run. A check run notifies nobody, and is not
// counted as content: at 500 an hour, a busy account's checks would fall ever further behind.
func (g *guard) awaitGapForCheck(ctx context.Context) error {
	for {
		var free db.Time
		err := g.store.Transact(ctx, func(q *db.Queries) error {
			if err := q.LockPacing(ctx, g.installationID); err != nil {
				return err
			}
			last, err := db.Optional(q.LastWrite(ctx, g.installationID))
			if free = last.Add(g.second); err != nil || free > db.Now() {
				return err
			}
			free = 0
			return q.AddWrite(ctx, g.installationID, db.Now(), false)
		})
		if err != nil || free == 0 {
			return err
		}
		if free > db.Now().Add(longestLine*g.second) {
			return &Wait{Until: free.Time(), Reason: "writes are paced"}
		}
		if err := SleepUntil(ctx, free.Time()); err != nil {
			return err
		}
	}
}

func (p *Pacer) nextTurn(ctx context.Context, q *db.Queries, installationID int64) (db.Time, error) {
	gap, window, perWindow, line := p.second, time.Hour, writesPerHour, longestLine
	if isBackground(ctx) {
		perWindow, line = backgroundWritesPerHour, longestBackgroundLine
	}
	joined, together := ctx.Value(joinedKey{}).(*bool)
	if together && *joined {
		line = longestLineOnceJoined
	}
	if installationID == 0 {
		// The App's own writes are redeliveries: no content, but 5 of its 900 points a minute each.
		gap, window = gap/2, time.Minute
	}
	now := db.Now()
	sent, err := q.WritesSince(ctx, installationID, now.Add(-window))
	if err != nil {
		return 0, err
	}
	last, err := db.Optional(q.LastWrite(ctx, installationID))
	if err != nil {
		return 0, err
	}
	turn := max(now, last.Add(gap))
	if len(sent) >= perWindow {
		turn = max(turn, sent[perWindow-1].Add(window))
	}
	if patience := time.Duration(line) * gap; turn > now.Add(patience) {
		return 0, &Wait{Until: turn.Add(-patience).Time(), Reason: "writes are paced"}
	}
	if together {
		*joined = true
	}
	return turn, nil
}

// SleepUntil returns a Wait if ctx ends first.
func SleepUntil(ctx context.Context, turn time.Time) error {
	select {
	case <-ctx.Done():
		return &Wait{Until: turn, Reason: "stopped before its turn"}
	case <-time.After(time.Until(turn)):
		return nil
	}
}
