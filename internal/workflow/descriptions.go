package workflow

// The five standard workflows, and the answers that are none of them.
const (
	GitHubFlow      Name = "github-flow"
	GitFlow         Name = "gitflow"
	TrunkBased      Name = "trunk-based"
	ReleaseBranches Name = "release-branches"
	GitLabFlow      Name = "gitlab-flow"

	Custom  Name = "custom"  // described in the team's own words
	None    Name = "none"    // no version control
	Unclear Name = "unclear" // only a detection says this; it is never stored
)

// Standard lists the five workflows in menu order.
var Standard = []Name{GitHubFlow, GitFlow, TrunkBased, ReleaseBranches, GitLabFlow}

var descriptions = []Description{
	{
		Name: GitHubFlow, Title: "GitHub Flow", spellings: []string{"github"},
		Suits:          "pull requests into one main branch; suits most teams",
		WorksOnDefault: true, PullRequestsOnly: true,
		Advice: Advice{
			Architect: "Keep designs feature-sized: each part fits one pull request and can be deployed once merged.",
			Planner: "Write stories that each fit one pull request, take a few days at most " +
				"and can ship on their own.",
		},
	},
	{
		Name: GitFlow, Title: "GitFlow",
		Suits: "work lands on a develop branch, releases go to main; suits planned releases",
		Role:  ProductionRole, WorkBranchNames: []string{"develop", "development", "dev"},
		Textbook: Textbook{HotfixName: "hotfix/*"},
		Advice: Advice{
			Architect: "Plan by release: say which version each part ships in, and what must migrate between versions.",
			Planner: "Group stories into epics aimed at a release, one feature branch a story, " +
				"and leave time to stabilise.",
		},
	},
	{
		Name: TrunkBased, Title: "trunk-based development",
		spellings:      []string{"trunk", "trunkbaseddevelopment", "tbd"},
		Suits:          "small commits straight to one branch; suits solo work and daily releases",
		WorksOnDefault: true, DirectCommits: true,
		Advice: Advice{
			Architect: "Design in small steps that each leave the trunk releasable, " +
				"with unfinished work behind feature flags.",
			Planner: "Write small, atomic stories that land within a day. " +
				"Split anything longer, behind a feature flag.",
		},
	},
	{
		Name: ReleaseBranches, Title: "release branches", LooksLike: "a mainline with release branches",
		spellings: []string{"releasebranch", "release"},
		Suits:     "one mainline plus a branch for each version; suits supporting old versions",
		Role:      VersionRole, WorksOnDefault: true,
		Textbook: Textbook{BackportMethod: "cherry-pick"},
		Advice: Advice{
			Architect: "Design for the next version, keep maintained versions compatible, " +
				"and keep fixes apart from refactoring so that they can reach each version.",
			Planner: "Aim features at the next version. For each fix, name the versions that need it.",
		},
	},
	{
		Name: GitLabFlow, Title: "GitLab Flow", spellings: []string{"gitlab"},
		Suits: "work is promoted from branch to branch; suits staging and production",
		Role:  EnvironmentRole, WorkBranchNames: []string{"develop", "development", "dev", "main", "master", "trunk"},
		Advice: Advice{
			Architect: "Design changes that can be promoted one environment at a time, " +
				"with settings and migrations for each.",
			Planner: "Write stories that can be promoted on their own, " +
				"and count one done when it reaches the last environment.",
		},
	},
	{Name: Custom, Title: "a custom workflow"},
	{Name: None, Title: "no version control"},
	{Name: Unclear, Title: "unclear"},
}
