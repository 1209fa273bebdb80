package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"
)

// releaseVersion is set by GoReleaser and the Dockerfile.
var releaseVersion string

const unstamped = "(devel)"

func version() string {
	var stamped string // by go build and go install
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	return cmp.Or(releaseVersion, stamped, unstamped)
}

type versionFlag bool

func (versionFlag) BeforeReset(app *kong.Kong) error {
	name := version()
	if name == unstamped {
		name = cmp.Or(checkoutVersion(), name)
	}
	defer app.Exit(0)
	_, err := fmt.Fprintln(app.Stdout, "Branchwise", name)
	return err
}

// checkoutVersion names the commit that the source's checkout was at when this program was built.
// Go records none under `go run`, in a linked worktree, or with -buildvcs=false.
func checkoutVersion() string {
	_, source, _, _ := runtime.Caller(0)
	program, _ := os.Executable()
	built, err := os.Stat(program)
	if err != nil || !filepath.IsAbs(source) {
		return ""
	}
	thenHead := fmt.Sprintf("HEAD@{%d +0000}", built.ModTime().Unix())
	commit, err := exec.Command("git", "-C", filepath.Dir(source), "rev-parse", "--short=12", thenHead).Output()
	if err != nil {
		return ""
	}
	return "devel-" + strings.TrimSpace(string(commit))
}
