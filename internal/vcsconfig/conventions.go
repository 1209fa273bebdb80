package vcsconfig

import "slices"

// Conventions are the settings that people and agents act on. An empty one is not known.
// Each field has its entry in AllConventions, which says what it means.
type Conventions struct {
	WorkBranch       string   `json:"work_branch,omitempty" yaml:"work_branch,omitempty"`
	FixBranch        string   `json:"fix_branch,omitempty" yaml:"fix_branch,omitempty"`
	BreakingBranch   string   `json:"breaking_branch,omitempty" yaml:"breaking_branch,omitempty"`
	DefaultBranch    string   `json:"default_branch,omitempty" yaml:"default_branch,omitempty"`
	ProductionBranch string   `json:"production_branch,omitempty" yaml:"production_branch,omitempty"`
	HotfixBase       string   `json:"hotfix_base,omitempty" yaml:"hotfix_base,omitempty"`
	HotfixName       string   `json:"hotfix_name,omitempty" yaml:"hotfix_name,omitempty"`
	ReleaseBranches  []string `json:"release_branches,omitempty" yaml:"release_branches,omitempty"`
	BackportMethod   string   `json:"backport_method,omitempty" yaml:"backport_method,omitempty"`
	BackportLabel    string   `json:"backport_label,omitempty" yaml:"backport_label,omitempty"`
	Environments     []string `json:"environments,omitempty" yaml:"environments,omitempty"`
	PromotionMethod  string   `json:"promotion_method,omitempty" yaml:"promotion_method,omitempty"`
	BranchPrefixes   []string `json:"branch_prefixes,omitempty" yaml:"branch_prefixes,omitempty"`
	TicketPattern    string   `json:"ticket_pattern,omitempty" yaml:"ticket_pattern,omitempty"`
	TicketIn         []string `json:"ticket_in,omitempty" yaml:"ticket_in,omitempty"`
	MergeMethod      string   `json:"merge_method,omitempty" yaml:"merge_method,omitempty"`
	CommitStyle      string   `json:"commit_style,omitempty" yaml:"commit_style,omitempty"`
	CommitTypes      []string `json:"commit_types,omitempty" yaml:"commit_types,omitempty"`
	SignOff          bool     `json:"sign_off,omitempty" yaml:"sign_off,omitempty"`
	TitleFormat      string   `json:"title_format,omitempty" yaml:"title_format,omitempty"`
	RequiredLabels   []string `json:"required_labels,omitempty" yaml:"required_labels,omitempty"`
	Changelog        string   `json:"changelog,omitempty" yaml:"changelog,omitempty"`
	ChangelogPath    string   `json:"changelog_path,omitempty" yaml:"changelog_path,omitempty"`
	ChangelogName    string   `json:"changelog_name,omitempty" yaml:"changelog_name,omitempty"`
	ReleaseNames     []string `json:"release_names,omitempty" yaml:"release_names,omitempty"`
	TagPattern       string   `json:"tag_pattern,omitempty" yaml:"tag_pattern,omitempty"`
	Guard            string   `json:"guard,omitempty" yaml:"guard,omitempty"`
}

// The keys of the conventions.
const (
	WorkBranchKey       = "work_branch"
	FixBranchKey        = "fix_branch"
	BreakingBranchKey   = "breaking_branch"
	DefaultBranchKey    = "default_branch"
	ProductionBranchKey = "production_branch"
	HotfixBaseKey       = "hotfix_base"
	HotfixNameKey       = "hotfix_name"
	ReleaseBranchesKey  = "release_branches"
	BackportMethodKey   = "backport_method"
	BackportLabelKey    = "backport_label"
	EnvironmentsKey     = "environments"
	PromotionMethodKey  = "promotion_method"
	BranchPrefixesKey   = "branch_prefixes"
	TicketPatternKey    = "ticket_pattern"
	TicketInKey         = "ticket_in"
	MergeMethodKey      = "merge_method"
	CommitStyleKey      = "commit_style"
	CommitTypesKey      = "commit_types"
	SignOffKey          = "sign_off"
	TitleFormatKey      = "title_format"
	RequiredLabelsKey   = "required_labels"
	ChangelogKey        = "changelog"
	ChangelogPathKey    = "changelog_path"
	ChangelogNameKey    = "changelog_name"
	ReleaseNamesKey     = "release_names"
	TagPatternKey       = "tag_pattern"
	GuardKey            = "guard"
)

// The fixed values of conventions.
const (
	MergeCommit, Squash, Rebase = "merge", "squash", "rebase" // merge_method and promotion_method

	ConventionalCommits, TeamSpecificCommits, NoCommitStyle = "conventional", "team-specific", "none"
	MergeUp, CherryPick, BackportBot                        = "merge-up", "cherry-pick", "bot"
	Changeset, ChangelogFragment, ChangelogEdit             = "changeset", "fragment", "edit"
	InBranch, InTitle, InCommit                             = "branch", "title", "commit"
	GuardReport, GuardMove, GuardOff                        = "report", "move", "off"
)

// Convention describes one field of Conventions. The file, its schema, the manual's table,
// `/workflow set` and the sentences for people and agents all come from these.
type Convention struct {
	Key, Label string
	Example    string // as a person would type it
	Meaning    string // for the schema and the manual
	Topic      Topic

	aliases []string                           // other keys that people type, as workflow.Letters gives them
	spaced  bool                               // a value may hold spaces
	choice  choice                             // its values, where they are fixed
	parse   func(typed string) (string, error) // checks one value, where they are not
	field   func(*Conventions) any             // a *string, *[]string or *bool
	say     func(Config) string                // its sentence, where no table holds that
}

// Topic groups the conventions that are told together.
type Topic int

// The topics, in the order in which they are told. Those up to VersionsTopic depend on the workflow.
const (
	WorkTopic Topic = iota
	OtherBasesTopic
	ProductionTopic
	VersionsTopic
	NamesTopic
	CommitsTopic
	ChangelogTopic
	MaintainersTopic // of no concern to someone who makes a change
)

// AllConventions lists the conventions in the order of the file.
var AllConventions = []Convention{
	{
		Key: WorkBranchKey, Label: "Work branch", Example: "develop", Topic: WorkTopic,
		Meaning: "The base for an everyday feature: its branch starts here, and its pull request goes against it.",
		aliases: []string{
			"work", "base", "basebranch", "prbase", "pullrequestbase", "integrationbranch", "developmentbranch",
		},
		parse: branchName, say: sayWorkBranch, field: func(c *Conventions) any { return &c.WorkBranch },
	},
	{
		Key: FixBranchKey, Label: "Fix branch", Example: "4.4.x", Topic: OtherBasesTopic,
		Meaning: "The base for an everyday fix, where that is not the work branch.",
		aliases: []string{"fixbase", "bugfixbranch"},
		parse:   branchName, say: sayFixBranch, field: func(c *Conventions) any { return &c.FixBranch },
	},
	{
		Key: BreakingBranchKey, Label: "Breaking branch", Example: "5.0.x", Topic: OtherBasesTopic,
		Meaning: "The base for an incompatible change, where that is not the work branch.",
		aliases: []string{"breakingbase"},
		parse:   branchName, say: sayBreakingBranch, field: func(c *Conventions) any { return &c.BreakingBranch },
	},
	{
		Key: DefaultBranchKey, Label: "Default branch", Example: "main", Topic: MaintainersTopic,
		Meaning: "The branch that GitHub shows first, and preselects for pull requests.",
		aliases: []string{"default"},
		parse:   branchName, field: func(c *Conventions) any { return &c.DefaultBranch },
	},
	{
		Key: ProductionBranchKey, Label: "Production branch", Example: "main", Topic: ProductionTopic,
		Meaning: "The branch that holds what is released.",
		aliases: []string{"production", "prod", "prodbranch"},
		parse:   branchName, say: sayProduction, field: func(c *Conventions) any { return &c.ProductionBranch },
	},
	{
		Key: HotfixBaseKey, Label: "Hotfix base", Example: "main", Topic: ProductionTopic,
		Meaning: "The base for an urgent fix, where that is not the base for other fixes.",
		aliases: []string{"hotfix", "hotfixes", "hotfixbranch"},
		parse:   branchName, say: sayHotfixBase, field: func(c *Conventions) any { return &c.HotfixBase },
	},
	{
		Key: HotfixNameKey, Label: "Hotfix name", Example: "hotfix/*", Topic: ProductionTopic,
		Meaning: "What an urgent fix's branch is called: a name with one `*`, or a fixed one such as `patch`.",
		parse:   nameShape, say: sayHotfixName, field: func(c *Conventions) any { return &c.HotfixName },
	},
	{
		Key: ReleaseBranchesKey, Label: "Release branches", Example: "2.x, 1.x", Topic: VersionsTopic,
		Meaning: "The versions that are still maintained, newest first.",
		aliases: []string{"releases", "releasebranch"},
		parse:   branchName, say: sayVersions, field: func(c *Conventions) any { return &c.ReleaseBranches },
	},
	{
		Key: BackportMethodKey, Label: "Backport method", Example: MergeUp, Topic: VersionsTopic,
		Meaning: "How a fix reaches the other versions.",
		aliases: []string{"backport", "backports"},
		choice:  backportMethods, field: func(c *Conventions) any { return &c.BackportMethod },
	},
	{
		Key: BackportLabelKey, Label: "Backport label", Example: "backport-{branch}", Topic: VersionsTopic,
		Meaning: "The label that asks for a backport. `{branch}` stands for the version's branch.",
		spaced:  true,
		parse:   shortText, say: sayBackportLabel, field: func(c *Conventions) any { return &c.BackportLabel },
	},
	{
		Key: EnvironmentsKey, Label: "Environments", Example: "staging, production", Topic: ProductionTopic,
		Meaning: "The branches that work is promoted through, in order, after the work branch.",
		aliases: []string{"environment", "envs", "environmentbranches"},
		parse:   branchName, say: sayEnvironments, field: func(c *Conventions) any { return &c.Environments },
	},
	{
		Key: PromotionMethodKey, Label: "Promotion method", Example: MergeCommit, Topic: ProductionTopic,
		Meaning: "How one long-lived branch is merged into another, where that differs from `merge_method`.",
		choice:  mergeMethods, say: sayPromotion, field: func(c *Conventions) any { return &c.PromotionMethod },
	},
	{
		Key: BranchPrefixesKey, Label: "Branch prefixes", Example: "feature/, fix/", Topic: NamesTopic,
		Meaning: "What branch names start with, separator included.",
		aliases: []string{"prefixes", "prefix", "branchprefix"},
		parse:   branchPrefix, field: func(c *Conventions) any { return &c.BranchPrefixes },
	},
	{
		Key: TicketPatternKey, Label: "Ticket pattern", Example: "PROJ-[0-9]+", Topic: NamesTopic,
		Meaning: "A regular expression (RE2) for the ticket.",
		aliases: []string{"ticket", "tickets"},
		parse:   ticketPattern, say: sayTicket, field: func(c *Conventions) any { return &c.TicketPattern },
	},
	{
		Key: TicketInKey, Label: "Ticket in", Example: "branch, title", Topic: NamesTopic,
		Meaning: "Where the ticket goes. Without this, it goes in the branch name.",
		choice:  ticketPlaces, say: sayTicketPlaces, field: func(c *Conventions) any { return &c.TicketIn },
	},
	{
		Key: MergeMethodKey, Label: "Merge method", Example: Squash, Topic: CommitsTopic,
		Meaning: "How pull requests are merged.",
		aliases: []string{"merge", "mergestyle", "mergestrategy"},
		choice:  mergeMethods, field: func(c *Conventions) any { return &c.MergeMethod },
	},
	{
		Key: CommitStyleKey, Label: "Commit style", Example: ConventionalCommits, Topic: CommitsTopic,
		Meaning: "How commit messages are written.",
		aliases: []string{"commit", "commits", "commitmessages"},
		choice:  commitStyles, say: sayCommitStyle, field: func(c *Conventions) any { return &c.CommitStyle },
	},
	{
		Key: CommitTypesKey, Label: "Commit types", Example: "feat, fix, i18n", Topic: CommitsTopic,
		Meaning: "The only types that a Conventional Commit may have.",
		parse:   commitType, say: sayCommitTypes, field: func(c *Conventions) any { return &c.CommitTypes },
	},
	{
		Key: SignOffKey, Label: "Sign-off", Example: "true", Topic: CommitsTopic,
		Meaning: "Whether every commit needs a `Signed-off-by` line.",
		aliases: []string{"dco", "signedoffby"},
		parse:   yesOrNo.read, field: func(c *Conventions) any { return &c.SignOff },
	},
	{
		Key: TitleFormatKey, Label: "Title format", Example: "{scope}: {summary}", Topic: CommitsTopic,
		Meaning: "The shape of a pull request's title, made of `{type}`, `{scope}`, `{ticket}` and `{summary}`.",
		aliases: []string{"title", "titles", "prtitle"}, spaced: true,
		parse: titleFormat, say: sayTitleFormat, field: func(c *Conventions) any { return &c.TitleFormat },
	},
	{
		Key: RequiredLabelsKey, Label: "Required labels", Example: "bug, enhancement", Topic: CommitsTopic,
		Meaning: "The labels of which a pull request needs one. A final `*` stands for any ending.",
		aliases: []string{"labels", "requiredlabel"}, spaced: true,
		parse: shortText, field: func(c *Conventions) any { return &c.RequiredLabels },
	},
	{
		Key: ChangelogKey, Label: "Changelog", Example: ChangelogFragment, Topic: ChangelogTopic,
		Meaning: "What a user-visible change must add: a changeset, a file of its own, or a line in the changelog.",
		choice:  changelogKinds, say: sayChangelog, field: func(c *Conventions) any { return &c.Changelog },
	},
	{
		Key: ChangelogPathKey, Label: "Changelog path", Example: "changes/", Topic: ChangelogTopic,
		Meaning: "The folder or file that it goes in.",
		parse:   projectPath, field: func(c *Conventions) any { return &c.ChangelogPath },
	},
	{
		Key: ChangelogNameKey, Label: "Changelog name", Example: "{number}.{type}.md", Topic: ChangelogTopic,
		Meaning: "The name of a new file in that folder, made of `{number}`, `{ticket}`, `{type}` and `{summary}`.",
		aliases: []string{"fragmentname"}, spaced: true,
		parse: changelogName, say: sayChangelogName, field: func(c *Conventions) any { return &c.ChangelogName },
	},
	{
		Key: ReleaseNamesKey, Label: "Release names", Example: "release/*, sprint-*", Topic: MaintainersTopic,
		Meaning: "What the branches that carry a release into production are called, each with one `*` at most. " +
			"The default is `release/*` and `release-*`.",
		parse: nameShape, field: func(c *Conventions) any { return &c.ReleaseNames },
	},
	{
		Key: TagPatternKey, Label: "Tag pattern", Example: "vX.Y.Z", Topic: MaintainersTopic,
		Meaning: "The shape of release tags.",
		aliases: []string{"tag", "tags", "tagformat"},
		parse:   shortText, field: func(c *Conventions) any { return &c.TagPattern },
	},
	{
		Key: GuardKey, Label: "Guard", Example: GuardMove, Topic: MaintainersTopic,
		Meaning: "What the App does about a pull request to a wrong base. The default is `report`.",
		choice:  guardModes, field: func(c *Conventions) any { return &c.Guard },
	},
}

// branchKeys are the conventions that name branches.
var branchKeys = []string{
	WorkBranchKey, FixBranchKey, BreakingBranchKey, DefaultBranchKey, ProductionBranchKey, HotfixBaseKey,
	ReleaseBranchesKey, EnvironmentsKey,
}

// NamesBranches reports whether the convention's values are branches.
func (f Convention) NamesBranches() bool { return slices.Contains(branchKeys, f.Key) }

// Choices are the convention's values, where they are fixed.
func (f Convention) Choices() []string { return f.choice.values }

// IsList reports whether the convention takes several values.
func (f Convention) IsList() bool {
	_, isList := f.field(&Conventions{}).(*[]string)
	return isList
}

// Keys lists the names of all conventions.
func Keys() []string {
	keys := make([]string, len(AllConventions))
	for i, convention := range AllConventions {
		keys[i] = convention.Key
	}
	return keys
}
