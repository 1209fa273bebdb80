package screen

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/workflow"
)

// profile holds the id of the reply to each question; a skipped one is empty.
type profile struct {
	Team     string `json:"team,omitempty"`
	Releases string `json:"releases,omitempty"`
	Tests    string `json:"tests,omitempty"`
	Versions string `json:"versions,omitempty"`
}

type scores map[workflow.Name]float64

type reply struct {
	id, label string
	reason    string // the reply as the recommendation recalls it
	adds      scores
}

type question struct {
	step    Step
	text    string
	replies []reply
	field   func(*profile) *string
	// suggest gives the reply that history points to, if any, and why.
	suggest func(detect.Habits) (id, why string)
}

var questions = []question{
	{Team, "How many people work on it?", []reply{
		{"team-1", "Just one", "one person", scores{workflow.TrunkBased: 0.3}},
		{"team-2-5", "2 to 5", "2 to 5 people", scores{workflow.GitHubFlow: 0.2}},
		{"team-6", "6 or more", "6 or more people", scores{workflow.GitFlow: 0.2}},
	}, func(p *profile) *string { return &p.Team }, suggestTeam},
	{Releases, "How often do you release?", []reply{
		{"releases-daily", "Daily", "daily releases", scores{workflow.TrunkBased: 0.3}},
		{"releases-weekly", "Weekly", "weekly releases", scores{workflow.GitHubFlow: 0.3}},
		{"releases-monthly", "Monthly", "monthly releases", scores{workflow.GitFlow: 0.3}},
		{"releases-quarterly", "Quarterly or less often", "quarterly releases", scores{workflow.GitFlow: 0.3}},
	}, func(p *profile) *string { return &p.Releases }, suggestReleases},
	{Tests, "Do automated tests check each change?", []reply{
		{"tests-yes", "Yes", "automated tests", nil},
		{"tests-no", "No", "no automated tests", nil},
	}, func(p *profile) *string { return &p.Tests }, suggestTests},
	{Versions, "Do you maintain several versions at once?", []reply{
		{
			"versions-several", "Yes, older versions still get fixes", "several versions",
			scores{workflow.GitFlow: 0.4, workflow.ReleaseBranches: 0.4},
		},
		{
			"versions-one", "No, only the latest", "one version",
			scores{workflow.GitHubFlow: 0.2, workflow.TrunkBased: 0.2},
		},
	}, func(p *profile) *string { return &p.Versions }, suggestVersions},
}

func suggestTeam(h detect.Habits) (id, why string) {
	switch {
	case h.People == 0:
		return "", ""
	case h.People == 1:
		return "team-1", "one regular contributor"
	case h.People <= 5:
		id = "team-2-5"
	default:
		id = "team-6"
	}
	return id, fmt.Sprintf("%d contributors", h.People)
}

func suggestReleases(h detect.Habits) (id, why string) {
	switch days := h.DaysBetweenReleases; {
	case days == 0:
		return "", ""
	case days < 1.5:
		return "releases-daily", "a release most days"
	case days < 3:
		id = "releases-daily"
	case days < 15:
		id = "releases-weekly"
	case days < 55:
		id = "releases-monthly"
	default:
		id = "releases-quarterly"
	}
	return id, fmt.Sprintf("a release about every %.0f days", h.DaysBetweenReleases)
}

func suggestTests(h detect.Habits) (id, why string) {
	if h.Tests {
		return "tests-yes", "signs of automated tests"
	}
	return "", ""
}

func suggestVersions(h detect.Habits) (id, why string) {
	if h.MaintainedVersions > 1 {
		return "versions-several", fmt.Sprintf("%d maintained versions", h.MaintainedVersions)
	}
	return "", ""
}

func (p Presenter) questionView(c Screen) View {
	i := slices.IndexFunc(questions, func(q question) bool { return q.step == c.Step })
	q, following := questions[i], Recommendation
	if i+1 < len(questions) {
		following = questions[i+1].step
	}
	replied := func(id string) Screen {
		next := c.Forward(following)
		*q.field(&next.Profile) = id
		return next
	}
	suggested, why := q.suggest(p.seenOn(c).Result.Habits)
	v := View{Question: fmt.Sprintf("**%s** (question %d of %d)", q.text, i+1, len(questions))}
	for _, reply := range q.replies {
		option := leads(reply.id, reply.label, replied(reply.id))
		if reply.id == suggested {
			v.Options = slices.Insert(v.Options, 0, option.hinted("the history shows "+why))
		} else {
			v.Options = append(v.Options, option)
		}
	}
	v.Options = append(v.Options, leads("skip", "None of these, or not sure", replied("")))
	return v
}
