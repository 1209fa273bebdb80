package configapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	largestPage = 100
	// After this many of GitHub's pages a page of ours ends, full or not.
	queriesPerPage = 10
	longestCursor  = 500
)

var (
	noAccount = &refusal{status: http.StatusNotFound, message: "GitHub knows no such account."}
	badCursor = &refusal{status: http.StatusBadRequest, message: "Bad request: cursor must be a page's next_cursor."}
)

// page is some of an account's configs, in the order of the repositories' names.
type page struct {
	Configs    []listedConfig `json:"configs"`
	NextCursor string         `json:"next_cursor,omitempty"`
}

type listedConfig struct {
	Repository string `json:"repository"`
	ID         int64  `json:"id"`
	vcsconfig.Document
}

func (h handler) serveAccount(w http.ResponseWriter, r *http.Request) *refusal {
	query, size := r.URL.Query(), largestPage
	if typed := query.Get("per_page"); typed != "" {
		if size, _ = strconv.Atoi(typed); size < 1 || size > largestPage {
			message := fmt.Sprintf("Bad request: per_page must be a number from 1 to %d.", largestPage)
			return &refusal{status: http.StatusBadRequest, message: message}
		}
	}
	if len(query.Get("cursor")) > longestCursor {
		return badCursor
	}
	found, refused := h.listConfigs(r, query.Get("cursor"), size)
	if refused != nil {
		return refused
	}
	if found.NextCursor != "" {
		next := url.Values{"cursor": {found.NextCursor}, "per_page": {strconv.Itoa(size)}}
		w.Header().Set("Link", fmt.Sprintf(`<configs?%s>; rel="next"`, next.Encode()))
	}
	body, _ := json.MarshalIndent(found, "", "  ") // it is plain data
	servePrivately(w, r, "application/json", append(body, '\n'))
	return nil
}

// listConfigs walks GitHub's list of what the caller can read, and never our own of what has an answer.
// So neither the page, nor its cursor, nor the time and the calls that it takes, depend on a hidden repository.
func (h handler) listConfigs(r *http.Request, cursor string, size int) (found page, _ *refusal) {
	token, refused := tokenOf(r)
	if refused != nil {
		return found, refused
	}
	found.Configs = []listedConfig{}
	for queries := 0; queries < queriesPerPage || found.NextCursor == ""; queries++ {
		readable, refused := h.github.readable(r, token, r.PathValue("owner"), cursor)
		if refused != nil {
			return found, refused
		}
		for _, repository := range readable.Edges {
			config, refused := h.config(r.Context(), repository.Node.DatabaseID)
			switch {
			case refused != nil:
				return found, refused
			case config != nil && len(found.Configs) == size:
				return found, nil
			case config != nil:
				listed := listedConfig{repository.Node.NameWithOwner, repository.Node.DatabaseID, config.Document()}
				found.Configs = append(found.Configs, listed)
			}
			found.NextCursor = repository.Cursor
		}
		if cursor = readable.PageInfo.EndCursor; !readable.PageInfo.HasNextPage {
			return page{Configs: found.Configs}, nil
		}
	}
	return found, nil
}

// Seeing a repository takes only Metadata. Its default branch takes Contents, as its files do.
const repositoriesField = `repositoryOwner(login:%s){repositories(first:100,after:%s,ownerAffiliations:[OWNER],` +
	`orderBy:{field:NAME,direction:ASC}){pageInfo{endCursor hasNextPage} ` +
	`edges{cursor node{databaseId nameWithOwner isPrivate defaultBranchRef{target{oid}}}}}}`

type repositoryList struct {
	Edges    []listedRepository
	PageInfo struct {
		EndCursor   string
		HasNextPage bool
	}
}

type listedRepository struct {
	Cursor string // GitHub's, for what follows it
	Node   struct {
		DatabaseID       int64
		NameWithOwner    string
		IsPrivate        *bool
		DefaultBranchRef struct{ Target struct{ OID string } }
	}
}

func (r listedRepository) isPrivate() bool { return r.Node.IsPrivate == nil || *r.Node.IsPrivate }

// readable asks GitHub which of an account's next hundred repositories a token can read.
func (g *gate) readable(r *http.Request, token, owner, after string) (list repositoryList, refused *refusal) {
	if !ghhost.IsName(owner) {
		return list, noAccount
	}
	refused = g.tokens.try(r.Context(), callerOf(r), token, func() (refused *refusal) {
		list, refused = g.queryRepositories(r.Context(), token, owner, after)
		return refused
	})
	list.Edges = slices.DeleteFunc(list.Edges, func(listed listedRepository) bool {
		return listed.isPrivate() && listed.Node.DefaultBranchRef.Target.OID == ""
	})
	// GitHub documents that permission only for REST. A token has the same ones in all its repositories.
	if i := slices.IndexFunc(list.Edges, listedRepository.isPrivate); i >= 0 {
		if refused = g.readCommits(r.Context(), list.Edges[i].Node.NameWithOwner, token); refused == notFound {
			list.Edges, refused = slices.DeleteFunc(list.Edges, listedRepository.isPrivate), nil
		}
	}
	return list, refused
}

func (g *gate) queryRepositories(ctx context.Context, token, owner, after string) (none repositoryList, _ *refusal) {
	q := &graphql.Query{}
	var cursor *string
	if after != "" {
		cursor = &after
	}
	field := fmt.Sprintf(repositoriesField, q.Text(owner), q.Cursor(cursor))
	found := graphql.Select[*struct{ Repositories repositoryList }](q, field)
	if err := (graphql.Client{HTTP: g.client.As(token), URL: g.host.GraphQL}).Run(ctx, q); err != nil {
		if failed, announced := errors.AsType[*failure.Error](err); announced {
			return none, refusalFor(failed, noAccount)
		}
		return none, githubFailed
	}
	for _, field := range q.Failed {
		switch {
		case strings.HasPrefix(field.Type, "INVALID_CURSOR"):
			return none, badCursor
		case field.Kind() != failure.Refusal && field.Kind() != failure.Gone:
			return none, githubFailed // A page that silently lacks a repository would pass for the whole truth.
		}
	}
	if *found == nil {
		return none, noAccount
	}
	return (*found).Repositories, nil
}
