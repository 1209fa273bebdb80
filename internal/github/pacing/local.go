package pacing

import (
	"cmp"
	"context"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// GitHub allows 2,000 queries a minute.
	queriesPerMinute = 1800
	// How many queries must have been timed before the next is expected to take less than the longest.
	queriesToJudgeBy = 10
)

// LocalMinute counts the GraphQL time of a program that has no database, and a token to itself. It learns how long
// queries take, and so lets more run at once than if each were booked at its longest.
type LocalMinute struct {
	// Network is the part of each query's time that GitHub does not count.
	Network time.Duration
	// OnFull is told when nothing is under way, and the next query must still wait.
	OnFull func()

	mu          sync.Mutex
	underWay    int
	ended       []endedQuery
	latestTimes []time.Duration
}

type endedQuery struct {
	at   time.Time
	took time.Duration
}

// NewLocal returns a Pacer for reads that keeps all that it knows in memory.
func NewLocal(minute *LocalMinute) *Pacer {
	p := New(nil, time.Second)
	p.minute = minute
	return p
}

func (m *LocalMinute) book(_ context.Context, _ int64, allowed time.Duration) (end func(time.Duration), _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = slices.DeleteFunc(m.ended, func(q endedQuery) bool { return time.Since(q.at) > time.Minute })
	booked := time.Duration(m.underWay+1) * m.expectedTime()
	for _, q := range m.ended {
		booked += q.took
	}
	if booked <= allowed && len(m.ended)+m.underWay < queriesPerMinute {
		m.underWay++
		return m.end, nil
	}
	if m.underWay == 0 {
		m.OnFull()
	}
	return nil, nil
}

// expectedTime allows for a query that takes twice as long as the slowest of late.
func (m *LocalMinute) expectedTime() time.Duration {
	if len(m.latestTimes) < queriesToJudgeBy {
		return longestQuery * time.Second
	}
	return min(max(2*slices.Max(m.latestTimes), time.Second), longestQuery*time.Second)
}

// ExpectOtherQueries forgets how long queries take, before heavier ones begin.
func (m *LocalMinute) ExpectOtherQueries() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latestTimes = nil
}

func (m *LocalMinute) end(took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	took = max(0, took-m.Network)
	m.underWay--
	m.ended = append(m.ended, endedQuery{time.Now(), took})
	m.latestTimes = append(m.latestTimes[max(0, len(m.latestTimes)-3*queriesToJudgeBy):], took)
}

// Timed measures from the sending of a request to the start of its reply, or to now if none has come.
func Timed(ctx context.Context) (_ context.Context, took func() time.Duration) {
	began := time.Now()
	var sent, answered atomic.Int64
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteHeaders:         func() { sent.Store(int64(time.Since(began))) },
		GotFirstResponseByte: func() { answered.Store(int64(time.Since(began))) },
	})
	return ctx, func() time.Duration {
		return cmp.Or(time.Duration(answered.Load()), time.Since(began)) - time.Duration(sent.Load())
	}
}
