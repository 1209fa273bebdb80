// Package clients_test drives the real coding agents, gh, hook managers, PowerShell and act against bot.
// The model is a script, so the tests show what reaches an agent and what it may run, but not what it would decide.
// They skip unless BRANCHWISE_CLIENTS names the folder that install_clients in .ci/tools has filled.
package clients_test

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	projectRoot = "../../.."
	// builtBot names the variable that holds bot's path, once the tests are cut off from the network.
	builtBot = "BRANCHWISE_CLIENTS_BOT"
)

var clientsFolder = os.Getenv("BRANCHWISE_CLIENTS")

func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) > 1 && os.Args[1] == gitHubToolsArgument:
		err = serveGitHubTools()
	case clientsFolder == "":
		m.Run()
	case os.Getenv(builtBot) == "":
		err = runWithoutNetwork()
	default:
		if err = startLoopback(); err == nil {
			m.Run()
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

// runWithoutNetwork builds bot, and runs the tests again in a network namespace that has only loopback.
func runWithoutNetwork() error {
	folder, err := os.MkdirTemp("", "clients")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	bot := filepath.Join(folder, "bot")
	build := exec.Command("go", "build", "-C", projectRoot, "-ldflags", "-s -w", "-o", bot, "./cmd/bot")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env, tests.Stdout, tests.Stderr = append(os.Environ(), builtBot+"="+bot), os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWNET | syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return tests.Run()
}

func startLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	request, nameErr := unix.NewIfreq("lo")
	if err = errors.Join(err, nameErr); err != nil {
		return err
	}
	defer unix.Close(socket)
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
