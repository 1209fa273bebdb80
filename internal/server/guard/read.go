package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/graphql"
)

// listed is how many commits or files of one list are read. It is the most that GitHub gives in a page.
const listed = 100

var (
	errOtherRepository = errors.New("the stored name is not this repository's any more")
	errPushedMeanwhile = errors.New("GitHub has not compared the pull request's present head")
)

// pullRequest is GitHub's answer about one. The names are those of its schema.
type pullRequest struct {
	Title, State                         string
	BaseRefName, HeadRefName, HeadRefOid string
	IsCrossRepository                    bool
	Author                               struct {
		Login string
		Kind  string `json:"__typename"`
	}
	Files *struct {
		TotalCount int
		Nodes      []struct{ Path, ChangeType string }
	}
	BaseChanges struct{ Nodes []struct{} }
	BaseRef     *branch

	inStack         bool
	missingBranches []string // those of the answer that do not exist
}

// branch is a long-lived branch, and what the pull request's head has that it lacks.
type branch struct {
	Target struct {
		commit
		History struct{ Nodes []commit }
	}
	Compare *struct {
		AheadBy    int
		HeadTarget struct{ Oid string }
		Commits    struct{ Nodes []commit }
	}
}

type commit struct {
	Oid, Message  string
	CommittedDate time.Time
	AuthoredDate  time.Time
	Author        struct{ Name, Email string }
	Tree          struct{ Oid string }
	Parents       *struct{ Nodes []commit } // nil where only the id and date were asked for
}

const (
	briefCommit = `oid committedDate`
	pastCommit  = briefCommit + ` authoredDate message author{name email} parents(first:8){nodes{oid}}`
	wholeCommit = briefCommit + ` authoredDate message author{name email} tree{oid} ` +
		`parents(first:8){nodes{oid tree{oid}}}`
	pullFields = `title state baseRefName headRefName headRefOid isCrossRepository author{__typename login} ` +
		`baseChanges:timelineItems(itemTypes:[BASE_REF_CHANGED_EVENT],last:100){nodes{__typename}}`
	fileFields = ` files(first:100){totalCount nodes{path changeType}}`
)

// reader asks GitHub about one pull request.
type reader struct {
	api          graphql.Repository
	repositoryID int64
	number       int64
	head         string // a commit's id or a ref, which the branches are compared with
}

// comparison selects a branch's tip, and the newest commits of the head that the branch lacks.
func (r reader) comparison(q *graphql.Query, ofCommits string) string {
	return fmt.Sprintf(`{target{...on Commit{%s}} compare(headRef:%s){aheadBy headTarget{oid} `+
		`commits(last:%d){nodes{%s}}}}`, briefCommit, q.Text(r.head), listed, ofCommits)
}

// readPullRequest is the only call that an everyday pull request needs. With no lines, it reads no commits.
// The first line is the likeliest right base, so what that lacks is read in full.
// With errPushedMeanwhile it also returns the pull request, which names the head to try next.
func (r reader) readPullRequest(ctx context.Context, lines []string) (*facts, error) {
	q, fields := &graphql.Query{}, pullFields
	if len(lines) > 0 {
		fields += " baseRef" + r.comparison(q, wholeCommit) + fileFields
	}
	field := fmt.Sprintf("pullRequest(number:%d)", r.number)
	pull := graphql.Select[*pullRequest](q, field+"{"+fields+"}")
	defaultBranch := graphql.Optional[struct{ Name string }](q, "defaultBranchRef{name}")
	url := graphql.Select[string](q, "url")
	squashTitle := graphql.Optional[string](q, "squashMergeCommitTitle")
	stack := graphql.Optional[struct{ Stack *struct{} }](q, field+"{stack{number}}")
	var asked []branchField
	for i, line := range lines {
		ofCommits := briefCommit
		if i == 0 {
			ofCommits = wholeCommit
		}
		asked = append(asked, branchField{line, r.comparison(q, ofCommits)})
	}
	branches, err := r.run(ctx, q, asked)
	if err != nil {
		return nil, err
	}
	f := newFacts(r.number)
	f.repository.URL, f.repository.SquashMergeCommitTitle = *url, *squashTitle
	f.gathered.DefaultBranch = defaultBranch.Name
	if f.pull = *pull; f.pull == nil {
		return nil, &failure.Error{Kind: failure.Gone, Message: "the answer lacks the pull request"}
	}
	if !f.isOpen() {
		return f, nil
	}
	if base := f.pull.BaseRef; base != nil && base.Compare == nil {
		return f, errPushedMeanwhile
	}
	f.pull.inStack = stack.Stack != nil
	for i, b := range branches {
		if b == nil {
			f.pull.missingBranches = append(f.pull.missingBranches, lines[i])
		}
	}
	asked, branches = append(asked, branchField{name: f.pull.BaseRefName}), append(branches, f.pull.BaseRef)
	return f, f.add(asked, branches)
}

// branchField is what to ask about a branch.
type branchField struct{ name, selection string }

// run adds the branches to a query and sends it. It returns them in order, with nil for one that is gone.
func (r reader) run(ctx context.Context, q *graphql.Query, asked []branchField) (branches []*branch, err error) {
	id := graphql.Select[int64](q, "databaseId")
	var answers []**branch
	for _, field := range asked {
		answers = append(answers, graphql.Select[*branch](q, q.Branch(field.name)+field.selection))
	}
	switch err := r.api.Run(ctx, q); {
	case failure.KindOf(err) == failure.Gone, err == nil && *id != 0 && *id != r.repositoryID:
		return nil, errors.Join(errOtherRepository, err)
	case err != nil:
		return nil, err
	}
	// A field that failed is null, and would pass for a branch that is gone. A comparison that is not found is with
	// a branch of unrelated history, or with a head that GitHub does not know yet.
	for _, failed := range q.Failed {
		if failed.Kind() != failure.Gone || !slices.Contains(failed.Path, any("compare")) {
			return nil, &failure.Error{Kind: failed.Kind(), Status: 200, Message: failed.Message}
		}
	}
	for _, answer := range answers {
		branches = append(branches, *answer)
	}
	return branches, nil
}
