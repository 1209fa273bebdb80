package demo_test

import (
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/demo"
	"github.com/branchwise/branchwise/internal/sandbox/browsertest"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestAnAgentsPullRequestFailsAndIsMoved(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	b.Open(start(t, demo.Options{Sample: workflow.GitFlow}))
	b.WaitFor(option("confirm"))
	assert.False(t, browsertest.Evaluate[bool](b, `!!document.getElementById("as-agent")`))
	b.Click(option("confirm"))
	b.WaitFor(".badge.closed")
	b.WaitFor("#as-agent")
	b.Screenshot("demo-guard-offer")
	b.Click("#as-agent")

	b.WaitFor(".check.failure")
	assert.Contains(t, b.Text("#check"), "Wrong base: this belongs on develop")
	assert.Contains(t, b.Text("#check"), "gh pr edit 2 --base develop")
	b.Screenshot("demo-guard-failure")
	if *update {
		browsertest.Run(b, "narrow", chromedp.EmulateViewport(860, 900))
		picture := browsertest.Run(b, "picture", chromedp.ScreenshotScale(chromedp.CSS("#checked"), 2))
		require.NoError(t, os.WriteFile("../../docs/guard.png", picture, 0o644))
		browsertest.Run(b, "widen", chromedp.EmulateReset())
	}

	b.Fill("#as", "visitor")
	b.Click(`#check [value="move"]`)
	b.WaitUntil(`document.getElementById("problem").textContent.includes("no write access")`)
	b.Fill("#as", "maintainer")
	b.Click(`#check [value="move"]`)
	b.WaitFor(".check.success")
	assert.Contains(t, b.Text("#check"), "moved this pull request from main to develop")
	b.WaitUntil(`document.getElementById("base").value === "develop"`)

	b.Click("header a")
	b.Click(`#guard a[href="/repo/pull/2"]`)
	b.WaitFor(".check.success")
	b.Type("#base", kb.ArrowDown+kb.ArrowDown)
	b.WaitUntil(`document.activeElement.id === "base" && document.activeElement.value === "main"`)
	b.Type("#change-base", kb.Enter)
	b.WaitFor(".check.failure")
	b.UsePhone()
	assert.True(t, b.FitsWindow())
	b.Screenshot("demo-guard-phone")
	b.Click(`#check [value="accept"]`)
	b.WaitFor(".check.success")
	b.Reload()
	b.WaitFor(".check.success")
	assert.Contains(t, b.Text("#check"), "Accepted as it is")
}
