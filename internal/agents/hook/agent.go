package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Refusal says why an agent's call of a tool must not run, or nothing. The tool is a shell, or one of GitHub's
// MCP tools. It judges the clone as it is, and never works out what earlier steps of a command would do to it.
func Refusal(
	ctx context.Context, server checkout.Server, folder, toolName string, toolInput json.RawMessage,
) (reason string, err error) {
	defer catchPanic(&err)
	var input struct {
		Command                        string
		Owner, Repo, Base, Head, Title string
	}
	if err := json.Unmarshal(toolInput, &input); err != nil {
		return "", fmt.Errorf("reading the tool's input: %w", err)
	}
	steps := stepsIn(input.Command, cmp.Or(folder, "."))
	if strings.HasSuffix(toolName, "create_pull_request") || strings.HasSuffix(toolName, "update_pull_request") {
		steps = []step{{folder: folder, pull: &pullRequest{
			repository: input.Owner + "/" + input.Repo, base: input.Base, head: cmp.Or(input.Head, unknown),
			title: input.Title, exists: true,
		}}}
	}
	for _, step := range steps {
		project, config, err := open(ctx, step.folder, server)
		if err != nil {
			return "", err
		} else if project == nil {
			continue
		}
		if step.push != nil {
			reason = refusePush(project, config, step)
		} else {
			reason = refusePullRequest(project, config, step)
		}
		if reason != "" {
			return "Branchwise stopped this command, and none of it ran.\n" + reason, nil
		}
	}
	return "", nil
}

// refusePush leaves a push that it cannot see to the pre-push hook, which must then run.
func refusePush(project *checkout.Checkout, config vcsconfig.Config, step step) (reason string) {
	if step.unsure && step.skipsHook {
		return "Only the pre-push hook can check this push, " +
			"so run it without `--no-verify` or any other way round that."
	} else if step.unsure {
		return ""
	}
	for _, change := range project.ChangesOfPush(config, project.Pushes(*step.push)) {
		change.AgentChoseBase = true
		reason += failures(config, change)
	}
	return reason
}

func refusePullRequest(project *checkout.Checkout, config vcsconfig.Config, step step) string {
	pull, current := *step.pull, project.CurrentBranch()
	head := pull.head[strings.Index(pull.head, ":")+1:]
	if head == "" || head == "HEAD" || head == unknown {
		head = current
	}
	if !pull.exists {
		pull.base = cmp.Or(pull.base, project.DefaultBase(config, head))
	}
	unseen := step.unsure || pull.head == unknown
	switch {
	case pull.base == "" || pull.base == unknown || config.Base() == "" || unseen && pull.base == config.Base(),
		pull.repository != "" && !project.IsHostedAs(pull.repository):
		return ""
	case step.unsure:
		return fmt.Sprintf("Everyday changes go to %s, and this pull request goes to %s. "+
			"The steps before it may change the branch, so run this as its own command, after them.",
			phrase.Code(config.Base()), phrase.Code(pull.base))
	}
	var change check.Change
	change.Base, change.Title, change.AgentChoseBase = pull.base, strings.TrimPrefix(pull.title, unknown), true
	change.DefaultBranch = project.DefaultBase(config, "")
	// Only GitHub knows the branch behind a number. It is most likely the topic that is checked out.
	if !unseen || !slices.Contains(config.Conventions.Branches(), current) {
		var err error
		change.Head = head
		if change, err = project.Complete(config, change); err != nil { // The name is no branch's, which gh will say.
			return ""
		}
	}
	reason := failures(config, change)
	if reason != "" && unseen {
		reason += "If the pull request is another branch's, check that branch out first."
	}
	return reason
}

// failures words what fails a change, and the notes that say how the team marks an exception.
func failures(config vcsconfig.Config, change check.Change) (text string) {
	report := check.Run(config, change, false)
	for _, finding := range report.Findings {
		if finding.Fails {
			text += finding.Message + " " + finding.Fix + "\n"
		}
	}
	if text != "" && len(report.Notes) > 0 {
		text += strings.Join(report.Notes, " ") + "\n"
	}
	return text
}
