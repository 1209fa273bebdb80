package configapi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server/configapi"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const listing = "/api/v1/accounts/acme/configs"

// account is a GitHub, and a handler that has an answer for the repositories in answered.
func account(t *testing.T) (_ *sandbox.GitHub, answered map[int64]bool, _ http.Handler) {
	gh := sandbox.Start(sandbox.Options{Limits: sandbox.NoLimits})
	t.Cleanup(gh.Close)
	answered = map[int64]bool{}
	return gh, answered, configapi.Handler(gh.Host(), func(_ context.Context, id int64) (*vcsconfig.Config, error) {
		if !answered[id] {
			return nil, nil
		}
		return &config, nil
	})
}

// walk follows the Link headers, and returns the names on each page and all that was sent.
func walk(t *testing.T, h http.Handler, target, token string) (pages [][]string, sent string) {
	address, err := url.Parse(target)
	require.NoError(t, err)
	for {
		reply := get(t, h, address.String(), token)
		require.Equal(t, http.StatusOK, reply.Code, reply.Body)
		var page struct {
			Configs []struct {
				Repository string
				vcsconfig.Document
			}
			Next string `json:"next_cursor"`
		}
		require.NoError(t, json.Unmarshal(reply.Body.Bytes(), &page))
		var names []string
		for _, listed := range page.Configs {
			require.Equal(t, config.Document(), listed.Document)
			names = append(names, listed.Repository)
		}
		pages, sent = append(pages, names), fmt.Sprint(sent, reply.Header(), reply.Body)
		link := reply.Header().Get("Link")
		if page.Next == "" {
			require.Empty(t, link)
			return pages, sent
		}
		address, err = address.Parse(link[1 : len(link)-len(`>; rel="next"`)])
		require.NoError(t, err)
		require.Equal(t, page.Next, address.Query().Get("cursor"))
	}
}

func TestTheListingHoldsJustWhatOneConfigWouldServe(t *testing.T) {
	gh, answered, h := account(t)
	git := history(t)
	var repos []*sandbox.Repo
	for _, name := range []string{"acme/a", "acme/b", "acme/c", "acme/d", "globex/e"} {
		repo := gh.AddRepo(name, git, sandbox.Private)
		repos, answered[repo.ID] = append(repos, repo), name != "acme/d"
		repo.Grant("admin", sandbox.Admin)
	}
	repos[0].SetPrivate(false)
	repos[2].Grant("reader", sandbox.Read)
	for token, want := range map[string][]string{
		gh.UserToken("admin"):    {"acme/a", "acme/b", "acme/c"},
		gh.UserToken("reader"):   {"acme/a", "acme/c"},
		gh.UserToken("stranger"): {"acme/a"},
		repos[1].ActionsToken():  {"acme/a", "acme/b"},
		repos[1].TokenWith(sandbox.Permissions{"metadata": "read"}): {"acme/a"},
	} {
		pages, _ := walk(t, h, listing, token)
		assert.Equal(t, [][]string{want}, pages)
		var served []string
		for _, repo := range repos[:4] {
			if get(t, h, "/api/v1/repos/"+repo.FullName()+"/config", token).Code == http.StatusOK {
				served = append(served, repo.FullName())
			}
		}
		assert.Equal(t, want, served)
	}

	gh.SetQuirk(sandbox.BranchesNeedNoContents, true)
	pages, _ := walk(t, h, listing, repos[1].TokenWith(sandbox.Permissions{"metadata": "read"}))
	assert.Equal(t, [][]string{{"acme/a"}}, pages)

	token := gh.UserToken("reader")
	tag := get(t, h, listing, token).Header().Get("ETag")
	assert.Equal(t, http.StatusNotModified, get(t, h, listing, token, "If-None-Match", tag).Code)
	repos[2].Grant("reader", sandbox.None)
	assert.NotContains(t, get(t, h, listing, token, "If-None-Match", tag).Body.String(), "acme/c")
}

func TestHiddenRepositoriesChangeNothingThatACallerSees(t *testing.T) {
	gh, answered, h := account(t)
	git, token := history(t), gh.UserToken("reader")
	for n := range 4 {
		answered[gh.AddRepo(fmt.Sprint("acme/", n), git).ID] = true
	}
	pages, before := walk(t, h, listing+"?per_page=2", token)
	require.Equal(t, [][]string{{"acme/0", "acme/1"}, {"acme/2", "acme/3"}}, pages)
	for n := range 300 {
		answered[gh.AddRepo(fmt.Sprintf("acme/%d-%d", n%5, n), git, sandbox.Private).ID] = true
	}
	gh.ClearLog()
	_, after := walk(t, h, listing+"?per_page=2", token)
	assert.Equal(t, before, after)
	assert.Len(t, gh.Requests(), 2)
}

func TestAListingCostsACallForEachHundredRepositories(t *testing.T) {
	gh, answered, h := account(t)
	git := history(t)
	for n := range 1250 {
		answered[gh.AddRepo(fmt.Sprintf("acme/%04d", n), git).ID] = n == 7 || n >= 1100
	}
	pages, _ := walk(t, h, listing, gh.UserToken("reader"))
	require.Len(t, pages, 3)
	assert.Equal(t, []string{"acme/0007"}, pages[0], "a page ends after a thousand, full or not")
	assert.Equal(t, []string{"acme/1100", "acme/1199", "acme/1200", "acme/1249"},
		[]string{pages[1][0], pages[1][99], pages[2][0], pages[2][49]})
	assert.Len(t, gh.Requests(), 14)
}

func TestAListingRefusesClearly(t *testing.T) {
	gh, _, h := account(t)
	gh.AddRepo("acme/a", history(t))
	token := gh.UserToken("reader")
	assert.JSONEq(t, `{"configs": []}`, get(t, h, listing, token).Body.String())
	for target, status := range map[string]int{
		listing + "?per_page=0":             http.StatusBadRequest,
		listing + "?per_page=101":           http.StatusBadRequest,
		listing + "?per_page=many":          http.StatusBadRequest,
		listing + "?cursor=%22%7D":          http.StatusBadRequest,
		"/api/v1/accounts/nobody/configs":   http.StatusNotFound,
		"/api/v1/accounts/a%20%22b/configs": http.StatusNotFound,
	} {
		assert.Equal(t, status, get(t, h, target, token).Code, target)
	}
	assert.Equal(t, http.StatusUnauthorized, get(t, h, listing, "").Code)
	assert.Equal(t, http.StatusUnauthorized, get(t, h, listing, "made-up").Code)
}
