package failure

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
)

// Answer is a GraphQL reply.
type Answer struct {
	Data json.RawMessage
	// Failed lists the fields that are null because they failed, and not because they are empty.
	Failed []FieldError
}

// HasData is false for a query that GitHub rejected before it began.
func (a Answer) HasData() bool { return len(a.Data) > 0 && string(a.Data) != "null" }

// FieldError is one entry of a GraphQL reply's errors.
type FieldError struct {
	Type, Message string
	Path          []any // names and indexes, from the top of the query
	Locations     []struct{ Line int }
}

// OfGraphQL reads a GraphQL reply. It fails for a rate limit, a timeout, or an error that
// concerns the whole query or one of its top-level fields.
func OfGraphQL(response *http.Response, body []byte) (Answer, *Error) {
	var reply struct {
		Data   json.RawMessage
		Errors []FieldError
	}
	malformed := json.NewDecoder(bytes.NewReader(body)).Decode(&reply)
	byStatus := OfReply(response, body)
	var whole *Error
	for _, field := range reply.Errors {
		switch kind := field.Kind(); {
		case kind == RateLimit:
			return Answer{}, rateLimit(response, field.Message)
		case kind == Timeout, whole == nil && len(field.Path) <= 1:
			whole = &Error{Kind: kind, Status: response.StatusCode, Message: field.Message}
		}
	}
	switch {
	case byStatus != nil:
		return Answer{}, byStatus
	case errors.Is(malformed, io.EOF), errors.Is(malformed, io.ErrUnexpectedEOF): // empty, or cut short
		return Answer{}, &Error{Kind: Timeout, Status: response.StatusCode}
	case malformed != nil:
		return Answer{}, &Error{Status: response.StatusCode, Message: "the answer is not GraphQL"}
	case whole != nil:
		return Answer{Data: reply.Data, Failed: reply.Errors}, whole
	}
	return Answer{Data: reply.Data, Failed: reply.Errors}, nil
}

// Kind classifies the error.
func (e FieldError) Kind() Kind {
	switch {
	case strings.HasPrefix(e.Type, "RATE_LIMIT"), e.Type == "" && mentionsRateLimit(e.Message):
		return RateLimit
	case e.Type == "RESOURCE_LIMITS_EXCEEDED", strings.EqualFold(e.Type, "timedout"), e.Message == "timedout",
		strings.HasPrefix(e.Message, "Something went wrong"), strings.HasPrefix(e.Message, "Timeout on"):
		return Timeout
	case e.Type == "NOT_FOUND":
		return Gone
	case e.Type == "FORBIDDEN", e.Type == "INSUFFICIENT_SCOPES":
		return Refusal
	}
	return Other
}
