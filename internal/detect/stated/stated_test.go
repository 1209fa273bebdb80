package stated_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/snapshot"
)

var branches = []string{"main", "dev", "prod", "feature", "next", "2.x", "3.x", "release/1.4"}

func repository(files ...snapshot.File) *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		DefaultBranch: "main", Files: files, Paths: []string{".changeset/", "CHANGELOG.md", "changes/", "docs/"},
		Changelogs: []snapshot.Changelog{{Path: "CHANGELOG.md"}, {Path: "changes/"}},
	}
	for _, name := range branches {
		s.Branches = append(s.Branches, snapshot.Branch{Name: name})
	}
	return s
}

// claimed writes a file's claims as "key=a,b; key!=c". An acute accent in the text stands for a backtick.
func claimed(path, text string) string {
	var claims []string
	file := snapshot.File{Path: path, Text: strings.ReplaceAll(text, "´", "`")}
	for _, claim := range stated.Read(repository(file)) {
		sign := "="
		if claim.Denied {
			sign = "!="
		}
		claims = append(claims, claim.Key+sign+strings.Join(claim.Values, ","))
	}
	return strings.Join(claims, "; ")
}

// assertClaims checks pairs of a text and its claims.
func assertClaims(t *testing.T, path string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		assert.Equal(t, c[1], claimed(path, c[0]), c[0])
	}
}

func TestClaimsComeInOrderOfTrustWithTheirLines(t *testing.T) {
	claims := stated.Read(repository(
		snapshot.File{Path: "README.md", Text: "Send pull requests to `main`."},
		snapshot.File{Path: "CONTRIBUTING.md", Text: "# Help\n\nWe read\nit all. Target `dev`.\nTarget `dev`!"},
		snapshot.File{Path: "renovate.json", Text: "{\n\t\"baseBranches\": [\"next\"]\n}"},
	))
	assert.Equal(t, []stated.Claim{
		{Key: "work_branch", Values: []string{"next"}, Enforced: true, Path: "renovate.json", Line: 2},
		{Key: "work_branch", Values: []string{"dev"}, Vague: true, Path: "CONTRIBUTING.md", Line: 4},
		{Key: "work_branch", Values: []string{"main"}, Path: "README.md", Line: 1},
	}, claims)
}

func TestOurOwnBlockIsNoSource(t *testing.T) {
	text := "<!-- vcs-config:start -->\nOpen pull requests against `dev`.\n<!--VCS-CONFIG:END-->\n\nPRs go to `next`.\n"
	assert.Equal(t, []stated.Claim{{Key: "work_branch", Values: []string{"next"}, Path: "AGENTS.md", Line: 5}},
		stated.Read(repository(snapshot.File{Path: "AGENTS.md", Text: text})))
}
