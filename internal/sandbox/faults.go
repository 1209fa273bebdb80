package sandbox

import (
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/sandbox/graph"
)

// A Fault is one way in which a request goes wrong.
type Fault string

// Faults that can strike any request.
const (
	ServerError     Fault = "server error"      // 502, and nothing is done
	Timeout         Fault = "timeout"           // hangs for Options.HangFor, then 504; nothing is done
	LostReply       Fault = "lost reply"        // done, then the connection drops
	ErrorAfterWrite Fault = "error after write" // done, then 502
)

// Faults that strike only GraphQL requests, under HTTP 200.
const (
	GraphQLError Fault = "GraphQL error" // "Something went wrong", with no data
	PartialData  Fault = "partial data"  // a field is null, with RESOURCE_LIMITS_EXCEEDED
)

// Faults that strike only requests with an installation token. A primary limit covers REST or
// GraphQL, whichever met it; a secondary limit covers both. They last for Limits.FaultLasts.
const (
	ExpiredToken         Fault = "expired token"          // 401 from now on for this token
	PrimaryLimit         Fault = "primary limit"          // 403 with none remaining; GraphQL: 200 RATE_LIMITED
	PrimaryLimit429      Fault = "primary limit 429"      // 429; GraphQL: 200 RATE_LIMIT with some remaining
	SecondaryLimit       Fault = "secondary limit"        // 403 with retry-after
	SecondaryLimit429    Fault = "secondary limit 429"    // 429 with retry-after; GraphQL: the same under 200
	SecondaryLimitSilent Fault = "silent secondary limit" // 403 with no retry-after
)

// Transient are the faults after which a prompt retry is right.
var Transient = []Fault{ServerError, Timeout, LostReply, ErrorAfterWrite, GraphQLError, PartialData, ExpiredToken}

// RateLimits are the documented shapes of a rate limit.
var RateLimits = []Fault{PrimaryLimit, PrimaryLimit429, SecondaryLimit, SecondaryLimit429, SecondaryLimitSilent}

func (f Fault) isRateLimit() bool { return slices.Contains(RateLimits, f) }

func (f Fault) canStrike(c *call) bool {
	switch {
	case f == GraphQLError || f == PartialData:
		return c.isGraphQL()
	case f == ExpiredToken || f.isRateLimit():
		return c.installation() != nil
	}
	return true
}

type faults struct {
	scripted      []scriptedFault
	hooks         []hook
	rate          float64
	random        []Fault
	outage        bool
	latency       time.Duration
	queryTime     time.Duration
	listLag       time.Duration
	newTokenDelay time.Duration
	refusals      graph.Refusals
	quirks        map[graph.Quirk]bool
}

type scriptedFault struct {
	pattern string
	fault   Fault
}

type hook struct {
	pattern string
	run     func()
}

// FailNext has the next requests that match the pattern meet these faults, one each.
// A pattern is "*", or a method and path for path.Match: "POST /repos/*/*/issues", "POST /graphql".
func (g *GitHub) FailNext(pattern string, faults ...Fault) {
	g.locked(func() {
		for _, fault := range faults {
			g.faults.scripted = append(g.faults.scripted, scriptedFault{pattern, fault})
		}
	})
}

// FailRandomly has that share of all requests meet one of the faults.
func (g *GitHub) FailRandomly(rate float64, faults ...Fault) {
	g.locked(func() { g.faults.rate, g.faults.random = rate, faults })
}

// BeforeNext runs a function once, just before the next request that matches the pattern is served.
// The function may act on the stand-in, and the request waits for it.
func (g *GitHub) BeforeNext(pattern string, run func()) {
	g.locked(func() { g.faults.hooks = append(g.faults.hooks, hook{pattern, run}) })
}

// SetOutage makes every API request answer 503. Webhooks are still sent.
func (g *GitHub) SetOutage(down bool) { g.locked(func() { g.faults.outage = down }) }

// SetLatency delays every API request.
func (g *GitHub) SetLatency(d time.Duration) { g.locked(func() { g.faults.latency = d }) }

// LagIssueLists leaves issues and comments younger than d out of lists.
func (g *GitHub) LagIssueLists(d time.Duration) { g.locked(func() { g.faults.listLag = d }) }

// RefuseNewTokens makes installation tokens minted from now on answer 401 for their first d.
func (g *GitHub) RefuseNewTokens(d time.Duration) { g.locked(func() { g.faults.newTokenDelay = d }) }

// More quirks.
const (
	SuiteOnEachPush        graph.Quirk = "SuiteOnEachPush"        // a push makes a check suite
	SuitesNeedAdmin        graph.Quirk = "SuitesNeedAdmin"        // the App may not switch those suites off
	BranchesNeedNoContents graph.Quirk = "BranchesNeedNoContents" // GraphQL shows them to a token with only Metadata
	ReactionsRefused       graph.Quirk = "ReactionsRefused"       // Issues: write does not allow a reaction
)

// SetQuirk switches a quirk on or off. All start off.
func (g *GitHub) SetQuirk(quirk graph.Quirk, on bool) {
	g.locked(func() { g.faults.quirks[quirk] = on })
}

// RefuseFields makes GraphQL refuse some fields to every token.
func (g *GitHub) RefuseFields(refusals graph.Refusals) {
	g.locked(func() { g.faults.refusals = refusals })
}

func matches(pattern, line string) bool { return pattern == "*" || must(path.Match(pattern, line)) }

func (f *faults) hooksFor(c *call) (due []func()) {
	f.hooks = slices.DeleteFunc(f.hooks, func(h hook) bool {
		if !matches(h.pattern, c.line()) {
			return false
		}
		due = append(due, h.run)
		return true
	})
	return due
}

func (f *faults) pick(c *call, random *rand.Rand) Fault {
	for i, s := range f.scripted {
		if matches(s.pattern, c.line()) && s.fault.canStrike(c) {
			f.scripted = slices.Delete(f.scripted, i, i+1)
			return s.fault
		}
	}
	if f.rate == 0 || random.Float64() >= f.rate {
		return ""
	}
	possible := slices.DeleteFunc(slices.Clone(f.random), func(fault Fault) bool { return !fault.canStrike(c) })
	if len(possible) == 0 {
		return ""
	}
	return possible[random.IntN(len(possible))]
}

// answerDespite runs without the lock. A nil reply drops the connection.
func (g *GitHub) answerDespite(fault Fault, c *call, e endpoint) *reply {
	switch fault {
	case ServerError:
		return failure(http.StatusBadGateway, "Server Error")
	case Timeout:
		g.wait(c, g.options.HangFor)
		return failure(http.StatusGatewayTimeout, "We couldn't respond to your request in time. Sorry about that.")
	case LostReply:
		e(c)
		return nil
	case ErrorAfterWrite:
		e(c)
		return failure(http.StatusBadGateway, "Server Error")
	case GraphQLError:
		return graphQLFailure(object{
			"message": "Something went wrong while executing your query. This may be the result of a timeout, or " +
				"it could be a GitHub bug.",
		})
	case PartialData:
		return withoutLargestField(e(c))
	}
	return e(c)
}
