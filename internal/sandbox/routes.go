package sandbox

import (
	"fmt"
	"net/http"
	"strings"
)

const (
	restPrefix  = "/api/v3"
	graphQLPath = "/api/graphql"
)

// An endpoint runs under the lock.
type endpoint func(*call) *reply

func (g *GitHub) newRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	route := func(pattern string, e endpoint) {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" "+restPrefix+path, g.api(g.underLock(e)))
	}
	repoRoute := func(pattern, permission, level string, e endpoint) {
		method, path, _ := strings.Cut(pattern, " ")
		route(method+" /repos/{owner}/{repo}"+path, g.inRepo(permission, level, e))
		route(method+" /repositories/{repoID}"+path, g.inRepo(permission, level, e))
	}

	mux.Handle("POST "+graphQLPath, g.api(g.graphQL))
	mux.Handle(restPrefix+"/", g.api(func(*call) *reply { return notFound() }))

	route("GET /app", asApp(g.getApp))
	route("GET /app/installations", asApp(g.listInstallations))
	route("GET /app/installations/{id}", asApp(g.getInstallation))
	route("POST /app/installations/{id}/access_tokens", asApp(g.createToken))
	route("GET /repos/{owner}/{repo}/installation", asApp(g.getRepoInstallation))
	route("GET /app/hook/config", asApp(g.getHookConfig))
	route("PATCH /app/hook/config", asApp(g.updateHookConfig))
	route("GET /app/hook/deliveries", asApp(g.listDeliveries))
	route("POST /app/hook/deliveries/{id}/attempts", asApp(g.redeliver))

	route("GET /installation/repositories", g.listInstallationRepos)
	repoRoute("GET ", "metadata", "read", g.getRepo)
	repoRoute("GET /collaborators", "metadata", "read", g.listCollaborators)
	repoRoute("GET /collaborators/{user}/permission", "metadata", "read", g.getPermission)

	repoRoute("GET /issues", "issues", "read", g.listIssues)
	repoRoute("POST /issues", "issues", "write", g.createIssue)
	repoRoute("GET /issues/{number}", "issues", "read", g.onIssue(g.getIssue))
	repoRoute("PATCH /issues/{number}", "issues", "write", g.onIssue(g.updateIssue))
	repoRoute("GET /issues/{number}/comments", "issues", "read", g.onIssue(g.listComments))
	repoRoute("POST /issues/{number}/comments", "issues", "write", g.onIssue(g.createComment))
	repoRoute("POST /issues/comments/{id}/reactions", "issues", "write", g.createReaction)

	repoRoute("GET /contents/{path...}", "contents", "read", g.getContents)
	repoRoute("GET /commits", "contents", "read", notEmpty(g.listCommits))
	repoRoute("GET /git/matching-refs/heads/{$}", "contents", "read", notEmpty(g.listBranchRefs))
	repoRoute("GET /compare/{basehead...}", "contents", "read", g.compare)
	repoRoute("POST /git/blobs", "contents", "write", notEmpty(g.createBlob))
	repoRoute("POST /git/trees", "contents", "write", notEmpty(g.createTree))
	repoRoute("POST /git/commits", "contents", "write", notEmpty(g.createGitCommit))
	repoRoute("POST /git/refs", "contents", "write", notEmpty(g.createRef))
	repoRoute("PATCH /git/refs/heads/{branch...}", "contents", "write", g.updateRef)

	repoRoute("GET /pulls", "pull_requests", "read", g.listPulls)
	repoRoute("POST /pulls", "pull_requests", "write", g.createPull)
	repoRoute("GET /pulls/{number}", "pull_requests", "read", g.onIssue(g.getPull))
	repoRoute("PATCH /pulls/{number}", "pull_requests", "write", g.onIssue(g.updatePull))
	repoRoute("POST /check-runs", "checks", "write", g.createCheckRun)
	repoRoute("PATCH /check-suites/preferences", "checks", "write", g.setSuitePreferences)

	if g.options.Registration != nil {
		g.addRegistrationRoutes(mux)
	}
	return mux
}

func (g *GitHub) underLock(e endpoint) endpoint {
	return func(c *call) *reply { return read(g, func() *reply { return e(c) }) }
}

func asApp(e endpoint) endpoint {
	return func(c *call) *reply {
		if !c.asApp {
			return failure(http.StatusUnauthorized, "A JSON web token could not be decoded")
		}
		return e(c)
	}
}

// inRepo finds the call's repository and holds the caller to a permission on it.
func (g *GitHub) inRepo(permission, level string, e endpoint) endpoint {
	return func(c *call) *reply {
		name := c.PathValue("owner") + "/" + c.PathValue("repo")
		byID := c.PathValue("repoID") != ""
		if c.repo = g.reposByName[strings.ToLower(name)]; byID {
			c.repo = g.reposByID[c.id("repoID")]
		}
		switch {
		case c.asApp:
			return badCredentials()
		case !c.token.sees(c.repo):
			return notFound()
		case !byID && !strings.EqualFold(name, c.repo.fullName()):
			rest := strings.TrimPrefix(c.URL.EscapedPath(), restPrefix+"/repos/"+name)
			return moved(c, fmt.Sprintf("%s/repositories/%d%s", g.Host().API, c.repo.ID, rest),
				http.StatusTemporaryRedirect)
		case level == "write" && c.token == nil:
			return needsAuth()
		case !c.token.may(c.repo, permission, level):
			return notAccessible()
		case level == "write" && c.repo.archived:
			return failure(http.StatusForbidden, "Repository was archived so is read-only.")
		}
		answer := e(c)
		c.wrote = level == "write" && answer.succeeded()
		return answer
	}
}

func notEmpty(e endpoint) endpoint {
	return func(c *call) *reply {
		if c.repo.git.Empty() {
			return failure(http.StatusConflict, "Git Repository is empty.")
		}
		return e(c)
	}
}
