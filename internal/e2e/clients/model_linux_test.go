package clients_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// A tool is one that an agent offers to its model. Codex puts those of an MCP server in a namespace.
type tool struct{ name, namespace string }

// A toolCall is the model's reply. With no name, it ends the turn.
type toolCall struct {
	tool
	id   string
	args object
}

func (c toolCall) argsText() string {
	text, _ := json.Marshal(c.args)
	return string(text)
}

// A protocol is a maker's API for models.
type protocol struct {
	path    string // part of the address that asks for a reply
	results string // where a request has the results of tools, as a GJSON path
	events  func(toolCall) []object
}

var (
	anthropicMessages = protocol{"/messages", `messages.#.content|@flatten|#(type=="tool_result")#.content`,
		func(c toolCall) []object {
			block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}
			stop, usage := "end_turn", object{"input_tokens": 1, "output_tokens": 1}
			if c.name != "" {
				block = object{"type": "tool_use", "id": c.id, "name": c.name, "input": object{}}
				delta, stop = object{"type": "input_json_delta", "partial_json": c.argsText()}, "tool_use"
			}
			message := object{"id": "message_" + c.id, "role": "assistant", "content": []any{}, "usage": usage}
			return []object{
				{"type": "message_start", "message": message},
				{"type": "content_block_start", "index": 0, "content_block": block},
				{"type": "content_block_delta", "index": 0, "delta": delta},
				{"type": "content_block_stop", "index": 0},
				{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
				{"type": "message_stop"},
			}
		}}
	openAIResponses = protocol{"/responses", `input.#(type=="function_call_output")#.output`,
		func(c toolCall) []object {
			item := object{"type": "message", "role": "assistant", "content": []any{}}
			if c.name != "" {
				item = object{"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.argsText()}
			}
			if c.namespace != "" {
				item["namespace"] = c.namespace
			}
			return []object{
				{"type": "response.output_item.done", "item": item},
				{"type": "response.completed", "response": object{"id": "response_" + c.id}},
			}
		}}
	openAIChat = protocol{"/chat/completions", `messages.#(role=="tool")#.content`,
		func(c toolCall) []object {
			delta, stop := object{"role": "assistant", "content": "Done."}, "stop"
			if c.name != "" {
				function := object{"name": c.name, "arguments": c.argsText()}
				calls := []object{{"index": 0, "id": c.id, "type": "function", "function": function}}
				delta, stop = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
			}
			return []object{{
				"id": "reply_" + c.id, "object": "chat.completion.chunk", "created": 1, "model": "script",
				"choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}},
			}}
		}}
	geminiContent = protocol{":streamGenerateContent", `contents.#.parts|@flatten|#.functionResponse.response`,
		func(c toolCall) []object {
			part := object{"text": "Done."}
			if c.name != "" {
				part = object{"functionCall": object{"name": c.name, "args": c.args}}
			}
			content := object{"role": "model", "parts": []object{part}}
			return []object{{"candidates": []object{{"content": content, "finishReason": "STOP"}}}}
		}}
)

// A turn is one run of an agent, in which the test plays the model.
type turn struct {
	w        *world
	agent    agent
	requests chan gjson.Result
	replies  chan toolCall
	exited   chan string // what the agent printed
	latest   gjson.Result
	calls    int
}

// startTurn runs an agent until it first asks the model.
func (w *world) startTurn(a agent) *turn {
	w.t.Helper()
	t := &turn{w: w, agent: a}
	t.requests, t.replies, t.exited = make(chan gjson.Result), make(chan toolCall), make(chan string, 1)
	model := httptest.NewServer(t)
	w.t.Cleanup(model.Close)
	command := w.command("sh", "-c", strings.ReplaceAll(a.run, "MODEL_URL", model.URL))
	go func() {
		out, err := command.CombinedOutput()
		t.exited <- fmt.Sprintf("%s\nerror: %v", out, err)
	}()
	t.awaitRequest()
	return t
}

func (t *turn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if !strings.HasSuffix(r.URL.Path, t.agent.protocol.path) {
		http.NotFound(w, r)
		return
	}
	var reply toolCall
	// A request with no tools asks for something on the side, such as a title.
	if request := gjson.ParseBytes(body); len(toolsIn(request)) > 0 {
		select {
		case t.requests <- request:
		case <-t.w.t.Context().Done():
		}
		select {
		case reply = <-t.replies:
		case <-t.w.t.Context().Done():
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range t.agent.protocol.events(reply) {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
}

func toolsIn(request gjson.Result) (tools []tool) {
	for _, offered := range request.Get("tools").Array() {
		for _, name := range offered.Get("[name,function.name,functionDeclarations.#.name]|@flatten").Array() {
			tools = append(tools, tool{name: name.Str})
		}
		for _, name := range offered.Get("tools.#.name").Array() {
			tools = append(tools, tool{name.Str, offered.Get("name").Str})
		}
	}
	return tools
}

func (t *turn) awaitRequest() {
	t.w.t.Helper()
	select {
	case t.latest = <-t.requests:
	case out := <-t.exited:
		require.FailNow(t.w.t, "the agent ended early", out)
	}
}

// told is all the text that the agent has sent to the model.
func (t *turn) told() string { return textOf(t.latest) }

func textOf(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Str
	}
	var parts []string
	for _, part := range value.ForEach {
		parts = append(parts, textOf(part))
	}
	return strings.Join(parts, "\n")
}

// call has the model call the tool whose name ends with a pattern, and gives what the model gets back.
func (t *turn) call(pattern string, args object) string {
	t.w.t.Helper()
	for _, offered := range toolsIn(t.latest) {
		if regexp.MustCompile("(" + pattern + ")$").MatchString(offered.name) {
			t.calls++
			t.replies <- toolCall{offered, fmt.Sprint("call_", t.calls), args}
			t.awaitRequest()
			results := t.latest.Get(t.agent.protocol.results).Array()
			require.Len(t.w.t, results, t.calls)
			return textOf(results[t.calls-1])
		}
	}
	require.FailNow(t.w.t, "no such tool", "%s is not among %v", pattern, toolsIn(t.latest))
	return ""
}

func (t *turn) shell(command string) string {
	t.w.t.Helper()
	return t.call("^"+t.agent.shellTool, t.agent.shellArgs(command))
}

func (t *turn) end() {
	t.replies <- toolCall{}
	out := <-t.exited
	require.True(t.w.t, strings.HasSuffix(out, "error: <nil>"), out)
}
