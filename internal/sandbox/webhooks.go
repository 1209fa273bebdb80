package sandbox

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

// A Delivery is one event on its way to the App.
type Delivery struct {
	GUID    string
	Event   string
	Action  string
	Sender  string
	Payload []byte

	gh           *GitHub
	installation int64
	repository   int64
	redelivery   bool
}

func (d *Delivery) String() string { return fmt.Sprintf("%s.%s by %s", d.Event, d.Action, d.Sender) }

// DeliveryMode says how deliveries go wrong. The zero value sends each once, in order.
type DeliveryMode struct {
	Twice            bool          // send each twice, under the same GUID
	Shuffle          bool          // send whichever is waiting, in random order
	Delay            time.Duration // hold each for a random time up to this, which reorders them too
	Fail             bool          // log each as failed without sending it, so it can be redelivered
	Drop             bool          // lose each without a trace
	OmitRepositories bool          // leave the repository lists out of installation events
}

type outbox struct {
	changed  *sync.Cond
	urls     []string
	mode     DeliveryMode
	holding  bool
	held     []*Delivery
	queue    []*Delivery
	underWay int // delayed, or being sent
	turn     int
	attempts []Attempt
}

// An Attempt is one line of the delivery log.
type Attempt struct {
	*Delivery
	ID     int64
	At     time.Time
	Status int // 0: no answer
}

// OK reports whether the App took the delivery.
func (a Attempt) OK() bool { return a.Status/100 == 2 }

// DeliverTo sets the App's webhook URL. Several take turns, like replicas behind a load balancer.
// With none, every delivery fails.
func (g *GitHub) DeliverTo(urls ...string) { g.locked(func() { g.outbox.urls = urls }) }

// SetDeliveryMode applies to events from now on.
func (g *GitHub) SetDeliveryMode(mode DeliveryMode) { g.locked(func() { g.outbox.mode = mode }) }

// Hold keeps new deliveries back until Release.
func (g *GitHub) Hold() { g.locked(func() { g.outbox.holding = true }) }

// TakeHeld hands over the deliveries held so far, oldest first, to Send, Fail or forget. Holding goes on.
func (g *GitHub) TakeHeld() (held []*Delivery) {
	g.locked(func() { held, g.outbox.held = g.outbox.held, nil })
	return held
}

// Release stops holding, and queues what is still held.
func (g *GitHub) Release() {
	g.locked(func() {
		held := g.outbox.held
		g.outbox.holding, g.outbox.held = false, nil
		for _, d := range held {
			g.enqueue(d)
		}
	})
}

// Flush waits until every delivery that is not held has been answered or has failed.
func (g *GitHub) Flush() {
	g.locked(func() {
		for (len(g.outbox.queue) > 0 || g.outbox.underWay > 0) && g.closing.Err() == nil {
			g.outbox.changed.Wait()
		}
	})
}

// Attempts returns the delivery log, oldest first.
func (g *GitHub) Attempts() []Attempt {
	return read(g, func() []Attempt { return slices.Clone(g.outbox.attempts) })
}

// ExpireDeliveries empties the delivery log, as three days would, without moving the clock.
func (g *GitHub) ExpireDeliveries() { g.locked(func() { g.outbox.attempts = nil }) }

var eventPermissions = map[string]string{
	"issues": "issues", "issue_comment": "issues", "pull_request": "pull_requests", "push": "contents",
	"repository": "metadata", "create": "contents", "delete": "contents",
	"check_run": "checks", "check_suite": "checks", "merge_group": "merge_queues",
}

var alwaysSent = []string{"installation", "installation_repositories", "github_app_authorization"}

func (g *GitHub) wouldSend(i *Installation, event string) bool {
	if i == nil {
		return false
	}
	if slices.Contains(alwaysSent, event) {
		return true
	}
	permission, needsOne := eventPermissions[event]
	// Write access to checks subscribes an App to their events.
	subscribed := slices.Contains(g.app.Events, event) ||
		permission == "checks" && i.permissions.allow(permission, "write")
	return !i.suspended() && subscribed && (!needsOne || i.permissions.allow(permission, "read"))
}

func (g *GitHub) emit(i *Installation, r *Repo, event, action string, sender *account, payload object) {
	if !g.wouldSend(i, event) || g.outbox.mode.Drop {
		return
	}
	d := &Delivery{
		GUID:  fmt.Sprintf("%08x-0000-11f1-8000-%012x", g.random.Uint32(), g.nextID()),
		Event: event, Action: action, Sender: sender.login, gh: g, installation: i.ID,
	}
	payload["sender"] = g.accountJSON(sender)
	if payload["installation"] == nil {
		payload["installation"] = object{"id": i.ID, "node_id": nodeID("MDIz", i.ID)}
	}
	if r != nil {
		payload["repository"], d.repository = r.json(), r.ID
	}
	d.Payload = encodePayload(action, payload)
	g.enqueue(d)
	if g.outbox.mode.Twice {
		g.enqueue(d)
	}
}

// encodePayload puts the action first, as GitHub does.
func encodePayload(action string, payload object) []byte {
	encoded := must(json.Marshal(payload))
	if action == "" {
		return encoded
	}
	return fmt.Appendf(nil, `{"action":%q,%s`, action, encoded[1:])
}

func (g *GitHub) enqueue(d *Delivery) {
	o := &g.outbox
	queue := func() {
		o.queue = append(o.queue, d)
		o.changed.Broadcast()
	}
	switch {
	case o.holding:
		o.held = append(o.held, d)
	case o.mode.Fail:
		d.record(0)
	case o.mode.Delay > 0:
		o.underWay++
		time.AfterFunc(time.Duration(g.random.Int64N(int64(o.mode.Delay))), func() {
			g.locked(func() {
				o.underWay--
				queue()
			})
		})
	default:
		queue()
	}
}

func (g *GitHub) sendQueued() {
	for d := read(g, g.nextQueued); d != nil; d = read(g, g.nextQueued) {
		d.Send()
		g.locked(func() {
			g.outbox.underWay--
			g.outbox.changed.Broadcast()
		})
	}
}

// nextQueued waits for a delivery, and returns nil once the stand-in closes.
func (g *GitHub) nextQueued() *Delivery {
	o := &g.outbox
	for len(o.queue) == 0 && g.closing.Err() == nil {
		o.changed.Wait()
	}
	if g.closing.Err() != nil {
		return nil
	}
	if o.mode.Shuffle {
		other := g.random.IntN(len(o.queue))
		o.queue[0], o.queue[other] = o.queue[other], o.queue[0]
	}
	d := o.queue[0]
	o.queue = o.queue[1:]
	o.underWay++
	return d
}

// Send delivers now, whatever the mode, and returns the App's status, or 0 if it gave none within 10 s.
func (d *Delivery) Send() (status int) {
	g := d.gh
	var url string
	var app App
	g.locked(func() {
		if o := &g.outbox; len(o.urls) > 0 {
			url, app = o.urls[o.turn%len(o.urls)], g.app
			o.turn++
		}
	})
	status = d.post(url, app)
	g.locked(func() { d.record(status) })
	return status
}

// Fail logs the delivery as failed without sending it.
func (d *Delivery) Fail() { d.gh.locked(func() { d.record(0) }) }

func (d *Delivery) record(status int) {
	g := d.gh
	// Delivery ids outgrew 32 bits long ago.
	g.outbox.attempts = append(g.outbox.attempts, Attempt{
		Delivery: d, ID: 1<<40 + g.nextID(), At: g.now(), Status: status,
	})
}

func (d *Delivery) post(url string, app App) int {
	ctx, cancel := context.WithTimeout(d.gh.closing, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(d.Payload))
	if err != nil {
		return 0
	}
	signature := hmac.New(sha256.New, []byte(app.WebhookSecret))
	signature.Write(d.Payload)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "GitHub-Hookshot/sandbox")
	request.Header.Set("X-GitHub-Delivery", d.GUID)
	request.Header.Set("X-GitHub-Event", d.Event)
	request.Header.Set("X-GitHub-Hook-Installation-Target-Type", "integration")
	request.Header.Set("X-GitHub-Hook-Installation-Target-ID", fmt.Sprint(app.ID))
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	// The bare transport follows no redirect, and neither does GitHub.
	response, err := d.gh.server.Client().Transport.RoundTrip(request)
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}
