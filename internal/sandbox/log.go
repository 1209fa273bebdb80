package sandbox

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const logTime = "15:04:05.000"

// A Request is one line of the API log.
type Request struct {
	At           time.Time // real time of arrival
	Line         string    // "PATCH /repos/acme/widgets/issues/1"
	Status       int       // 0: the connection was dropped
	Fault        Fault
	Installation int64 // 0 unless it carried an installation token
	Points       int   // the cost of a GraphQL query
	Wrote        bool  // it changed something in a repository, whatever the caller was told
}

func (r Request) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %d %s", r.At.Format(logTime), r.Line, r.Status, r.Fault))
}

// Requests is a stretch of the API log, in the order of the answers. It prints one to a line.
type Requests []Request

func (rs Requests) String() string { return strings.Join(each(rs, Request.String), "\n") }

// Matching keeps the requests that match a pattern, as FailNext takes it.
func (rs Requests) Matching(pattern string) Requests {
	return slices.DeleteFunc(slices.Clone(rs), func(r Request) bool { return !matches(pattern, r.Line) })
}

// Lines gives each request's method and path.
func (rs Requests) Lines() []string { return each(rs, func(r Request) string { return r.Line }) }

// Requests returns every API request so far.
func (g *GitHub) Requests() Requests {
	return read(g, func() Requests { return slices.Clone(g.requests) })
}

// Writes returns the requests that changed something in a repository.
func (g *GitHub) Writes() Requests {
	return slices.DeleteFunc(g.Requests(), func(r Request) bool { return !r.Wrote })
}

// ClearLog forgets the requests so far.
func (g *GitHub) ClearLog() { g.locked(func() { g.requests = nil }) }

func (g *GitHub) log(c *call, arrived time.Time, answer *reply, fault Fault) {
	request := Request{At: arrived, Line: c.line(), Fault: fault, Points: c.points, Wrote: c.wrote}
	if answer != nil {
		request.Status = answer.status
	}
	if i := c.installation(); i != nil {
		request.Installation = i.ID
	}
	g.requests = append(g.requests, request)
}

func (r *reply) succeeded() bool { return r.status < http.StatusMultipleChoices }
