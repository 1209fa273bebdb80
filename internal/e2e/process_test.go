package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/webhook"
)

var buildBot = sync.OnceValues(func() ([]byte, error) {
	const quickly = "-ldflags=-s -w" // Linking is faster without symbols.
	return exec.Command("go", "build", quickly, "-o", filepath.Join(scratch, "bot"), "../../cmd/bot").CombinedOutput()
})

// bot is the real program, with this world's settings and no others.
func (w *world) bot(args ...string) *exec.Cmd {
	output, err := buildBot()
	require.NoError(w.t, err, "%s", output)
	return w.command(filepath.Join(scratch, "bot"), args...)
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = scratch
	credentials := w.options.Credentials
	command.Env = []string{
		fmt.Sprint("APP_ID=", credentials.AppID), "PRIVATE_KEY=" + string(credentials.PrivateKey),
		"WEBHOOK_SECRET=" + credentials.WebhookSecret, "GITHUB_SERVER_URL=" + w.Host().Web,
		"DATABASE_URL=" + w.options.DatabaseURL, "HOST=127.0.0.1",
	}
	return command
}

// replica is `bot serve` on a port that it keeps across restarts.
type replica struct {
	*world
	port    int
	env     []string
	process *exec.Cmd
	printed lockedBuffer
}

// replicas starts servers and has GitHub deliver to each in turn.
func (w *world) replicas(count int, env ...string) (all []*replica) {
	var urls []string
	for range count {
		r := &replica{world: w, port: freePort(w.t), env: env}
		r.launch()
		w.t.Cleanup(func() { _ = r.signal(syscall.SIGKILL) })
		all, urls = append(all, r), append(urls, r.address()+webhook.Path)
	}
	w.url = all[0].address()
	w.DeliverTo(urls...)
	return all
}

var portsTried atomic.Int32

// freePort stays under the range from which the system hands out ports. One from that range
// could be taken by any other test's connection before the server listens on it.
func freePort(t testing.TB) int {
	const first, count = 20000, 12000
	for range count {
		port := first + (os.Getpid()*100+int(portsTried.Add(1)))%count
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			require.NoError(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

func (r *replica) address() string { return fmt.Sprint("http://127.0.0.1:", r.port) }

func (r *replica) launch() {
	r.process = r.bot("serve")
	r.process.Env = slices.Concat(r.process.Env, r.env, []string{fmt.Sprint("PORT=", r.port)})
	r.process.Stderr = r.log
	require.NoError(r.t, r.process.Start())
	r.await("the server to be ready", func() bool { return get(r.address()+"/readyz") == http.StatusOK })
}

func (r *replica) signal(signal os.Signal) error {
	if err := r.process.Process.Signal(signal); err != nil {
		return err
	}
	return r.process.Wait()
}

func get(url string) (status int) {
	response, err := http.Get(url)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}
