// Package dbtest gives each test an empty database of its own.
package dbtest

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
)

// URL names a PostgreSQL database when BRANCHWISE_POSTGRES is set, and otherwise a SQLite file.
func URL(t testing.TB) string {
	if os.Getenv("BRANCHWISE_POSTGRES") != "" {
		return Postgres(t)
	}
	return SQLite(t)
}

// SQLite names a file that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "branchwise.db") }

// Postgres makes a schema on the server in BRANCHWISE_POSTGRES, or skips the test.
func Postgres(t testing.TB) string {
	server := os.Getenv("BRANCHWISE_POSTGRES")
	if server == "" {
		t.Skip("BRANCHWISE_POSTGRES is not set")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	execute := func(statement string) {
		pool, err := sql.Open("pgx", server)
		require.NoError(t, err)
		defer pool.Close()
		_, err = pool.Exec(statement)
		require.NoError(t, err)
	}
	execute("CREATE SCHEMA " + schema)
	t.Cleanup(func() { execute("DROP SCHEMA " + schema + " CASCADE") })

	address, err := url.Parse(server)
	require.NoError(t, err)
	options := address.Query()
	options.Set("search_path", schema)
	options.Set("application_name", schema)
	address.RawQuery = options.Encode()
	return address.String()
}

// Open opens a database until the test ends.
func Open(t testing.TB, databaseURL string) *db.Store {
	store, err := db.Open(t.Context(), databaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}
