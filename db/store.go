// Package db is the truth: installations, repositories, dialogues and answers,
// in SQLite or PostgreSQL through one set of queries.
package db

//go:generate sqlc generate

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "github.com/mattn/go-sqlite3" // registers the sqlite3 driver
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// DefaultURL is the SQLite file used when no database is named.
const DefaultURL = "branchwise.db"

// Store is an open database.
type Store struct {
	*Queries
	SQL  *sql.DB
	path string // the SQLite file; empty for PostgreSQL
}

// Open connects to a SQLite path or a postgres:// URL, and creates or migrates the schema.
func Open(ctx context.Context, databaseURL string) (*Store, error) {
	store, err := connect(databaseURL)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if err := store.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the database: %w", err), store.Close())
	}
	return store, nil
}

// OpenExisting is Open for tools, where a mistyped path must not pass for an empty database.
func OpenExisting(ctx context.Context, databaseURL string) (*Store, error) {
	if err := mustExist(databaseURL); err != nil {
		return nil, err
	}
	return Open(ctx, databaseURL)
}

func mustExist(databaseURL string) error {
	path := cmp.Or(strings.TrimSpace(databaseURL), DefaultURL)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !strings.Contains(path, "://") {
		return fmt.Errorf("no database at %s: set DATABASE_URL to the one that `bot serve` uses", path)
	}
	return nil
}

func connect(databaseURL string) (*Store, error) {
	databaseURL = cmp.Or(strings.TrimSpace(databaseURL), DefaultURL)
	scheme, _, isURL := strings.Cut(databaseURL, "://")
	switch {
	case !isURL:
		return connectSQLite(databaseURL)
	case scheme == "postgres" || scheme == "postgresql":
		return connectPostgres(databaseURL)
	}
	return nil, fmt.Errorf("DATABASE_URL starts with %s://, but must be a SQLite file's path or a postgres:// URL",
		scheme)
}

func connectSQLite(path string) (*Store, error) {
	withoutC := debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, withoutC) {
		return nil, errors.New("this command needs SQLite, which this build of bot lacks: " +
			"use the Linux build, as in WSL or Docker, or build bot with Go and a C compiler")
	}
	if err := createPrivate(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	const options = "?_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_secure_delete=on" +
		"&_busy_timeout=5000&_txlock=immediate&_stmt_cache_size=100"
	pool, err := sql.Open("sqlite3", "file:"+url.PathEscape(path)+options)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // SQLite has one writer; queueing here avoids "database is locked"
	return &Store{Queries: New(pool), SQL: pool, path: path}, nil
}

// createPrivate makes an empty file for the owner only. SQLite gives its journal the same mode.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func connectPostgres(databaseURL string) (*Store, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil {
		// The parser's error quotes the URL, and cannot always tell which part is the password.
		return nil, errors.New("DATABASE_URL is not a valid postgres:// URL: check its options, and " +
			"percent-encode special characters in the password")
	}
	const connections = 12
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return &Store{Queries: New(pool), SQL: pool}, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.SQL.Close() }

// IsSQLite tells the two engines apart.
func (s *Store) IsSQLite() bool { return s.path != "" }

// QueueDriver is River's driver for this database.
func (s *Store) QueueDriver() riverdriver.Driver[*sql.Tx] {
	if s.IsSQLite() {
		return riversqlite.New(s.SQL)
	}
	return riverdatabasesql.New(s.SQL)
}

// Transact runs work in one transaction.
func (s *Store) Transact(ctx context.Context, work func(*Queries) error) error {
	return s.transact(ctx, func(tx *sql.Tx) error { return work(s.WithTx(tx)) })
}

func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.SQL.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Optional turns a query's "no rows" into the zero value.
func Optional[T any](row T, err error) (T, error) {
	if errors.Is(err, sql.ErrNoRows) {
		return row, nil
	}
	return row, err
}
