package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:generate go test -run TestTheManualsTablesAreCurrent -update .

var update = flag.Bool("update", false, "rewrite the manual's generated tables")

const top = "../../"

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(filepath.Join(top, path))
	require.NoError(t, err)
	return string(text)
}

func TestTheManualsTablesAreCurrent(t *testing.T) {
	commands := kong.Must(&commandLine{}, kong.Name("bot")).Model.Leaves(true)
	for _, table := range []struct{ page, heading, rows string }{
		{"docs/commands.md", "| Command | Does | Flags |\n|---|---|---|\n", commandRows(commands)},
		{"docs/commands.md", "| Setting | Meaning |\n|---|---|\n", settingRows(commands)},
		{"docs/api.md", "| Route | Does |\n|---|---|\n", routeRows(t)},
	} {
		before, rest, found := strings.Cut(readPage(t, table.page), table.heading)
		require.True(t, found, table.heading)
		rows, after, _ := strings.Cut(rest, "\n\n")
		if *update {
			text := before + table.heading + table.rows + "\n" + after
			require.NoError(t, os.WriteFile(top+table.page, []byte(text), 0o644))
		} else {
			assert.Equal(t, table.rows, rows+"\n", "run go generate ./cmd/bot")
		}
	}
}

func commandRows(commands []*kong.Node) (rows string) {
	for _, command := range commands {
		if strings.HasPrefix(command.Help, "What ") { // Only Git and agents run these.
			continue
		}
		usage, flags := []string{command.FullPath()}, []string{}
		for _, argument := range command.Positional {
			name := strings.ToUpper(argument.Name)
			if !argument.Required {
				name = "[" + name + "]"
			}
			usage = append(usage, name)
		}
		for _, flag := range command.Flags {
			if len(flag.Envs) == 0 {
				flags = append(flags, "`--"+flag.Name+"`")
			}
		}
		rows += fmt.Sprintf("| `%s` | %s | %s |\n", strings.Join(usage, " "), command.Help, strings.Join(flags, " "))
	}
	return rows
}

// settingRows describes a setting as the first command that has it does.
func settingRows(commands []*kong.Node) (rows string) {
	for _, command := range commands {
		for _, flag := range command.Flags {
			if len(flag.Envs) == 0 || strings.Contains(rows, "| `"+flag.Envs[0]+"`") {
				continue
			}
			meaning := flag.Help
			if flag.HasDefault {
				meaning += " The default is `" + flag.Default + "`."
			}
			rows += fmt.Sprintf("| `%s` | %s |\n", strings.Join(flag.Envs, "`, `"), meaning)
		}
	}
	return rows
}

func routeRows(t *testing.T) (rows string) {
	var described struct {
		Paths map[string]struct{ Get struct{ Summary string } }
	}
	require.NoError(t, json.Unmarshal([]byte(readPage(t, "api/openapi.json")), &described))
	for _, path := range slices.Sorted(maps.Keys(described.Paths)) {
		rows += fmt.Sprintf("| `GET /api/v1%s` | %s |\n", path, described.Paths[path].Get.Summary)
	}
	return rows
}

func manualPages(t *testing.T) []string {
	pages, err := fs.Glob(os.DirFS(top), "docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	return append(pages, "README.md")
}

var (
	fencedCode  = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`(?:\]\(|src=")([^)":]+)[)"]`) // An address with a scheme does not match.
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksResolve(t *testing.T) {
	prose := func(page string) string { return fencedCode.ReplaceAllString(readPage(t, page), "") }
	for _, page := range append(manualPages(t), "CHANGELOG.md") {
		for _, found := range link.FindAllStringSubmatch(prose(page), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(top + target); !assert.NoError(t, err, page) || anchor == "" {
				continue
			}
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(prose(target), -1) {
				words := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
				anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
			}
			assert.Contains(t, anchors, anchor, "%s links to %s", page, found[1])
		}
	}
}
