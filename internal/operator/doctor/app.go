package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/operator/setup"
)

// Our JWTs date from 30 s ago and last 90 s more. Well within that, a clock is only off.
const (
	clockWarning = 10 * time.Second
	clockFast    = 30 * time.Second
	clockSlow    = 90 * time.Second
)

// An examination carries what earlier checks learned to later ones.
type examination struct {
	Deployment
	client     *github.Client
	app        *github.App    // nil unless GitHub took the key
	clockAhead *time.Duration // of GitHub's; nil if unknown
}

func (e *examination) key(ctx context.Context) Finding {
	const whereFrom = "Run this in the server's folder and with its settings: CREDENTIALS_PATH, or APP_ID, " +
		"PRIVATE_KEY_PATH and WEBHOOK_SECRET."
	if e.CredentialsProblem != nil {
		return failed(e.CredentialsProblem.Error(), whereFrom)
	}
	signer, err := ghapp.New(e.Credentials, e.Host)
	if err != nil {
		return failed(err.Error(), whereFrom)
	}
	e.client = signer.Client()
	app, response, err := e.client.Apps.Get(ctx, "")
	if response == nil {
		return failed(fmt.Sprintf("no answer from %s: %v", e.Host.API, err),
			"Check the network, HTTPS_PROXY, and for an Enterprise host GITHUB_SERVER_URL.")
	}
	if theirs, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		e.clockAhead = new(time.Since(theirs).Truncate(time.Second))
	}
	switch {
	case err == nil:
		e.app = app
		return passed("GitHub knows it as %s (App %d, owned by %s)", app.GetSlug(), app.GetID(),
			app.GetOwner().GetLogin())
	case response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusNotFound:
		return unanswered(err)
	case e.clock(ctx).Status == Failed:
		return failed("GitHub refused the signed token", "Put the clock right first.")
	}
	return failed(fmt.Sprintf("%s does not accept this key for App %d", e.Host.Web, e.Credentials.AppID),
		"Check APP_ID and GITHUB_SERVER_URL. If they are right, generate a new private key on the App's settings page.")
}

func unanswered(err error) Finding {
	return failed("GitHub could not tell: "+err.Error(), "Try again in a minute.")
}

func (e *examination) clock(context.Context) Finding {
	if e.clockAhead == nil {
		return Finding{Status: Skipped, Detail: "needs an answer from GitHub"}
	}
	ahead := *e.clockAhead
	detail := fmt.Sprintf("%s ahead of GitHub's", ahead)
	if ahead < 0 {
		detail = fmt.Sprintf("%s behind GitHub's", -ahead)
	}
	const fix = "Switch time synchronisation on (timedatectl set-ntp true); in a container, on its host."
	switch {
	case ahead >= clockFast || -ahead >= clockSlow:
		return failed(detail, fix)
	case ahead.Abs() > clockWarning:
		return warning(detail, fix)
	}
	return passed("within %s of GitHub's", clockWarning)
}

// settingsURL is the App's settings page.
func (e *examination) settingsURL() string {
	if owner := e.app.GetOwner(); owner.GetType() == "Organization" {
		return fmt.Sprintf("%s/organizations/%s/settings/apps/%s", e.Host.Web, owner.GetLogin(), e.app.GetSlug())
	}
	return e.Host.Web + "/settings/apps/" + e.app.GetSlug()
}

func levels(permissions *github.InstallationPermissions) (byName map[string]string) {
	encoded, _ := json.Marshal(permissions) // a struct of strings
	_ = json.Unmarshal(encoded, &byName)
	return byName
}

func covers(granted, needed string) bool {
	return granted == needed || granted == "write" || granted == "admin"
}

func (e *examination) permissions(context.Context) Finding {
	granted, needed := levels(e.app.Permissions), setup.DefaultManifest().Permissions
	var missing, unused []string
	for _, p := range setup.Permissions() {
		isForGuard := p.Name == "checks" || p.Name == "statuses" // An App without them still works.
		if !covers(granted[p.Name], p.Level) && !isForGuard {
			missing = append(missing, p.Title+": "+p.Level)
		}
	}
	for name := range granted {
		if needed[name] == "" && name != "merge_queues" {
			unused = append(unused, name)
		}
	}
	slices.Sort(unused)
	page := e.settingsURL() + "/permissions"
	switch writesContents, writesPulls := granted["contents"] == "write", granted["pull_requests"] == "write"; {
	case len(missing) > 0:
		return failed("the App lacks "+strings.Join(missing, ", "),
			"Grant that at "+page+", then accept the change in each installation.")
	case granted["checks"] != "write":
		return warning("the App lacks Checks: write, so it checks no pull request",
			"Grant that at "+page+", then accept the change in each installation.")
	case writesContents && !writesPulls:
		return warning("opening pull requests takes write access to both Contents and Pull requests, and "+
			"the App has one", "Grant both or neither at "+page)
	case len(unused) > 0:
		return warning("the App has no use for "+strings.Join(unused, ", "), "Take that away at "+page)
	case granted["statuses"] != "write":
		return warning("the App lacks Commit statuses: write, so a ruleset cannot require its check from this App",
			"If you want that, grant it at "+page+", then accept the change in each installation.")
	case writesContents:
		return passed("all that are needed, and it may open pull requests")
	}
	return passed("all that are needed; it cannot change code")
}

func (e *examination) events(context.Context) Finding {
	needed := setup.DefaultManifest().Events
	if levels(e.app.Permissions)["merge_queues"] != "" {
		needed = append(needed, "merge_group")
	}
	missing := slices.DeleteFunc(slices.Clone(needed), func(event string) bool {
		return slices.Contains(e.app.Events, event)
	})
	if len(missing) == 0 {
		return passed("subscribed to %s", strings.Join(needed, ", "))
	}
	detail := "not subscribed to " + strings.Join(missing, ", ")
	fix := "Tick that under “Subscribe to events” at " + e.settingsURL() + "/permissions"
	var losses []string
	for _, event := range missing {
		if lossWithout[event] == "" {
			return failed(detail, fix)
		}
		losses = append(losses, lossWithout[event])
	}
	return warning(detail+", so "+strings.Join(slices.Compact(losses), ", and "), fix)
}

const slowToNotice = "a changed config or branch is noticed within the hour, not at once"

// lossWithout says what an App loses without each event that it can do without.
var lossWithout = map[string]string{
	"pull_request": "no pull request is checked",
	"push":         slowToNotice, "create": slowToNotice, "delete": slowToNotice,
	"merge_group": "a merge queue that requires the check waits for it in vain",
}

func (e *examination) installations(ctx context.Context) Finding {
	var count int
	var troubled []Finding
	wanted := levels(e.app.Permissions)
	for installation, err := range e.client.Apps.ListInstallationsIter(ctx, &github.ListOptions{PerPage: 100}) {
		if err != nil {
			return unanswered(err)
		}
		count++
		account, granted := installation.GetAccount().GetLogin(), levels(installation.Permissions)
		if installation.SuspendedAt != nil {
			troubled = append(troubled, warning("suspended on "+account, "Unsuspend it at "+installation.GetHTMLURL()))
		} else if slices.ContainsFunc(setup.Permissions(), func(p setup.Permission) bool {
			return !covers(granted[p.Name], wanted[p.Name])
		}) {
			troubled = append(troubled, warning(account+" has not accepted the App's new permissions",
				"An owner accepts them at "+installation.GetHTMLURL()))
		}
	}
	switch {
	case count == 0:
		return warning("the App is not installed anywhere", "Install it at "+e.app.GetHTMLURL()+"/installations/new")
	case len(troubled) > 1:
		troubled[0].Detail += fmt.Sprintf("; %d of %d installations need a look", len(troubled), count)
		return troubled[0]
	case len(troubled) == 1:
		return troubled[0]
	}
	return passed("%d active", count)
}
