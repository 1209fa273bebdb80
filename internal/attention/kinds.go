package attention

// Kind is a kind of Reason.
type Kind string

// The kinds of reason.
const (
	WrongStart     Kind = "wrong-start"
	WrongBase      Kind = "wrong-base"
	LostHotfix     Kind = "lost-hotfix"
	OutdatedAnswer Kind = "outdated-answer"
	StaleDocs      Kind = "stale-docs"
	DeadDevelop    Kind = "dead-develop"
)

// Description is what every reason of one kind has in common. Harm and NextStep are inline Markdown.
type Description struct {
	Weight               int // what it adds to a score, however often it occurs
	Task, Harm, NextStep string
}

// Kinds describes each kind. An answer prevents the weightiest two outright.
var Kinds = map[Kind]Description{
	WrongStart: {
		Weight: 40, Task: "Tell agents where to start",
		Harm:     "Coding agents start from the default branch, so their pull requests go to the wrong base.",
		NextStep: "Run `bot init --agents` in a clone, and get the files that it writes onto the default branch.",
	},
	WrongBase: {
		Weight: 30, Task: "Stop pull requests to the wrong base",
		Harm:     "Such a change skips the usual route to a release, and the work branch may never get it.",
		NextStep: "With the App installed, comment `/workflow` and confirm the rules. It then checks every base.",
	},
	LostHotfix: {
		Weight: 20, Task: "Bring hotfixes back",
		Harm:     "Work goes on without the fix, and a later release may bring the bug back.",
		NextStep: "Run `bot where` in a clone. It lists what is due, with the commands.",
	},
	OutdatedAnswer: {
		Weight: 20, Task: "Confirm the rules again",
		Harm:     "Agents have to stop and ask, and the check cannot hold a change to such a rule.",
		NextStep: "Run `bot init` in a clone, or comment `/redetect` where the App is installed.",
	},
	StaleDocs: {
		Weight: 20, Task: "Correct the written rules",
		Harm:     "Newcomers and agents follow what is written, and then have to redo their work.",
		NextStep: "Correct that line, or start to follow it. `bot detect` in a clone shows what the team really does.",
	},
	DeadDevelop: {
		Weight: 10, Task: "Archive a dead branch",
		Harm:     "Its name invites pull requests, and what is merged there is never released.",
		NextStep: "Rename it with `git push --atomic origin origin/BRANCH:refs/heads/archive/BRANCH :BRANCH`.",
	},
}
