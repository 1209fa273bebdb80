package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked means that someone else holds the lock.
var ErrLocked = errors.New("the lock is held")

const sessionTimeout = 10 * time.Second

// Locks are named locks among all the servers on one database. They die with
// their process, so a killed server blocks nobody.
//
// SQLite has one server, so a set in memory is enough. On PostgreSQL the set is
// mirrored by advisory locks on one connection.
type Locks struct {
	store *Store
	file  *flock.Flock

	mu      sync.Mutex
	held    map[string]*hold
	session *sql.Conn
}

type hold struct{ cancel context.CancelFunc }

func newLocks(s *Store) *Locks { return &Locks{store: s, held: map[string]*hold{}} }

// Locks claims the database for a server. A second server on one SQLite file is refused.
func (s *Store) Locks() (*Locks, error) {
	locks := newLocks(s)
	if !s.IsSQLite() {
		return locks, nil
	}
	locks.file = flock.New(s.path + ".lock")
	alone, err := locks.file.TryLock()
	if err == nil && !alone {
		err = fmt.Errorf("`bot serve` is already using %s: stop it first (several replicas need PostgreSQL)", s.path)
	}
	return locks, err
}

// TryLock takes a lock or returns ErrLocked. The context it returns ends if the lock is lost.
func (l *Locks) TryLock(ctx context.Context, name string) (context.Context, func(), error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held[name] != nil {
		return nil, nil, ErrLocked
	}
	if taken, err := l.advise("pg_try_advisory_lock", name); err != nil {
		return nil, nil, err
	} else if !taken {
		return nil, nil, ErrLocked
	}
	ctx, cancel := context.WithCancel(ctx)
	mine := &hold{cancel}
	l.held[name] = mine
	return ctx, func() {
		cancel()
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.held[name] == mine {
			delete(l.held, name)
			_, _ = l.advise("pg_advisory_unlock", name) // a failure ends the session, which unlocks too
		}
	}, nil
}

// Lock waits for a lock until ctx ends.
func (l *Locks) Lock(ctx context.Context, name string) (context.Context, func(), error) {
	return l.lockWithin(ctx, name, time.Hour)
}

// LockSoon waits only as long as a job may hold up a worker, and then returns ErrLocked.
func (l *Locks) LockSoon(ctx context.Context, name string) (context.Context, func(), error) {
	return l.lockWithin(ctx, name, 300*time.Millisecond)
}

func (l *Locks) lockWithin(ctx context.Context, name string, patience time.Duration) (context.Context, func(), error) {
	deadline := time.Now().Add(patience)
	for {
		locked, unlock, err := l.TryLock(ctx, name)
		if !errors.Is(err, ErrLocked) || time.Now().After(deadline) {
			return locked, unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Check notices a lost connection, and stops the work that relied on its locks.
func (l *Locks) Check() {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), sessionTimeout)
	defer cancel()
	if l.session != nil && l.session.PingContext(ctx) != nil {
		l.dropSession()
	}
}

// Close releases every lock.
func (l *Locks) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.dropSession(); l.file == nil {
		return nil
	}
	return l.file.Close()
}

func (l *Locks) advise(function, name string) (done bool, err error) {
	if l.store.IsSQLite() {
		return true, nil
	}
	// Not the caller's context: cancelling a query would end the session that everyone shares.
	ctx, cancel := context.WithTimeout(context.Background(), sessionTimeout)
	defer cancel()
	if l.session == nil {
		if l.session, err = l.store.SQL.Conn(ctx); err != nil {
			return false, err
		}
	}
	query := "SELECT " + function + "(hashtextextended(current_schema() || $1, 0))"
	err = l.session.QueryRowContext(ctx, query, name).Scan(&done)
	if err != nil {
		l.dropSession()
	}
	return done, err
}

func (l *Locks) dropSession() {
	for name, holder := range l.held {
		holder.cancel()
		delete(l.held, name)
	}
	if l.session != nil {
		// Keeps the connection, and the locks on it, from going back to the pool.
		_ = l.session.Raw(func(any) error { return driver.ErrBadConn })
		l.session = nil
	}
}
