package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Tables lists our tables, each after those that it refers to.
var Tables = []string{
	"installations", "repositories", "dialogues", "answers", "writers", "outsiders",
	"pauses", "writes", "graphql_queries", "checkpoints", "pull_requests",
}

// Backup writes a consistent copy of a SQLite database, in use or not, to a new
// file. It migrates nothing, so a new version can back up before its upgrade.
func Backup(ctx context.Context, databaseURL, path string) error {
	if err := mustExist(databaseURL); err != nil {
		return err
	}
	s, err := connect(databaseURL)
	if err != nil {
		return err
	}
	defer s.Close()
	if !s.IsSQLite() {
		return errors.New("this backs up SQLite only: use pg_dump for PostgreSQL")
	}
	if err := createPrivate(path); err != nil {
		return err
	}
	if _, err := s.SQL.ExecContext(ctx, "VACUUM INTO $1", path); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// CopyTo copies every table into an empty database, all or nothing. The caller
// adds the queue's jobs in the same transaction.
func (s *Store) CopyTo(ctx context.Context, target *Store, copyJobs func(*sql.Tx) error) error {
	return target.transact(ctx, func(tx *sql.Tx) error {
		for _, table := range Tables {
			var rows int
			if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM "+table).Scan(&rows); err != nil {
				return err
			}
			if rows > 0 {
				return errors.New("the target database already holds Branchwise data: copy into an empty one")
			}
			if err := s.copyTable(ctx, tx, table); err != nil {
				return fmt.Errorf("copy %s: %w", table, err)
			}
		}
		return copyJobs(tx)
	})
}

func (s *Store) copyTable(ctx context.Context, target *sql.Tx, table string) error {
	rows, err := s.SQL.QueryContext(ctx, "SELECT * FROM "+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, pointers, places := make([]any, len(columns)), make([]any, len(columns)), make([]string, len(columns))
	for i := range columns {
		pointers[i], places[i] = &values[i], fmt.Sprint("$", i+1)
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, strings.Join(columns, ", "),
		strings.Join(places, ", "))
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		if _, err := target.ExecContext(ctx, insert, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}
