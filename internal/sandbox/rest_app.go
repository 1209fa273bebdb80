package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const deliveriesKeptFor = 3 * 24 * time.Hour

func (g *GitHub) getApp(*call) *reply { return ok(g.appJSON()) }

func (g *GitHub) listInstallations(c *call) *reply {
	return paged(c, g.installations, (*Installation).json)
}

func (g *GitHub) getInstallation(c *call) *reply {
	if i := g.installationByID(c.id("id")); i != nil {
		return ok(i.json())
	}
	return notFound()
}

func (g *GitHub) getRepoInstallation(c *call) *reply {
	r := g.reposByName[strings.ToLower(c.PathValue("owner")+"/"+c.PathValue("repo"))]
	if r != nil && r.installation() != nil {
		return ok(r.installation().json())
	}
	return notFound()
}

func (g *GitHub) getHookConfig(*call) *reply {
	config := object{"url": g.app.WebhookURL, "content_type": "json", "insecure_ssl": "0"}
	if len(g.outbox.urls) > 0 {
		config["url"] = g.outbox.urls[0]
	}
	if config["url"] == "" {
		return notFound()
	}
	if g.app.WebhookSecret != "" {
		config["secret"] = "********"
	}
	return ok(config)
}

func (g *GitHub) updateHookConfig(c *call) *reply {
	input := struct{ Secret string }{g.app.WebhookSecret}
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	g.app.WebhookSecret = input.Secret
	return g.getHookConfig(c)
}

func (g *GitHub) listDeliveries(c *call) *reply {
	attempts := g.outbox.attempts
	if cursor := c.URL.Query().Get("cursor"); cursor != "" {
		before, err := strconv.ParseInt(strings.TrimPrefix(cursor, "v1_"), 10, 64)
		if err != nil {
			return failure(http.StatusBadRequest, "Invalid cursor")
		}
		at, _ := g.searchAttempts(before)
		attempts = attempts[:at]
	}
	page, size := []object{}, c.perPage()
	for _, a := range slices.Backward(attempts) {
		if g.expired(a) {
			continue
		}
		if len(page) == size {
			return ok(page).with("Link",
				c.link("cursor", "v1_"+strconv.FormatInt(page[size-1]["id"].(int64), 10), "next"))
		}
		page = append(page, a.json())
	}
	return ok(page)
}

func (g *GitHub) redeliver(c *call) *reply {
	a, found := g.attempt(c.id("id"))
	if !found {
		return notFound()
	}
	again := *a.Delivery
	again.redelivery = true
	g.enqueue(&again)
	return respond(http.StatusAccepted, object{})
}

func (g *GitHub) expired(a Attempt) bool { return g.now().Sub(a.At) > deliveriesKeptFor }

func (g *GitHub) searchAttempts(id int64) (int, bool) {
	return slices.BinarySearchFunc(g.outbox.attempts, id, func(a Attempt, id int64) int {
		return cmp.Compare(a.ID, id)
	})
}

func (g *GitHub) attempt(id int64) (Attempt, bool) {
	at, found := g.searchAttempts(id)
	if !found || g.expired(g.outbox.attempts[at]) {
		return Attempt{}, false
	}
	return g.outbox.attempts[at], true
}

func (a Attempt) json() object {
	status := "Invalid HTTP Response: " + strconv.Itoa(a.Status)
	switch {
	case a.OK():
		status = "OK"
	case a.Status == 0:
		status = "failed to connect to host"
	}
	var repository any
	if a.repository != 0 {
		repository = a.repository
	}
	return object{
		"id": a.ID, "guid": a.GUID, "delivered_at": a.At, "redelivery": a.redelivery, "duration": 0.01,
		"status": status, "status_code": a.Status, "event": a.Event, "action": textOrNull(a.Action),
		"installation_id": a.installation, "repository_id": repository, "throttled_at": nil,
	}
}
