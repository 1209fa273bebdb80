// Package e2e holds the tests that run the whole server against the sandbox over HTTP.
package e2e
