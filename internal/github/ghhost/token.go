package ghhost

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"
)

const maxReply = 1 << 20

// IsName reports whether text can be an owner's or a repository's name, and so is safe in a URL's path.
func IsName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	return text != "" && len(text) <= 100 && text != "." && text != ".." && strings.Trim(text, allowed) == ""
}

// TokenClient sends requests with somebody's GitHub token. It follows redirects, as for a
// renamed repository, but takes no token to another origin.
type TokenClient struct{ *http.Client }

// NewTokenClient returns a client whose requests end after timeout.
func NewTokenClient(timeout time.Duration) TokenClient {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	sameOrigin := func(next *http.Request, via []*http.Request) error {
		if first := via[0].URL; len(via) > 3 || next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return TokenClient{&http.Client{Transport: transport, Timeout: timeout, CheckRedirect: sameOrigin}}
}

// As gives a client that sends a token with each request.
func (c TokenClient) As(token string) *http.Client {
	authorised := *c.Client
	authorised.Transport = bearer{token, c.Transport}
	return &authorised
}

type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "branchwise")
	return b.next.RoundTrip(request)
}

// Fetch returns a reply, already closed, and the first megabyte of its body.
func (c TokenClient) Fetch(ctx context.Context, url, token string) (http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return http.Response{}, nil, err
	}
	response, err := c.As(token).Do(request)
	if err != nil {
		return http.Response{}, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	return *response, body, err
}
