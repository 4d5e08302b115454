package keychain

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/testbed"
)

func start(t *testing.T) *testbed.Keyring {
	t.Helper()
	ring := testbed.StartKeyring(t, t.TempDir())
	t.Setenv(busVariable, ring.Address)
	t.Cleanup(func() { // the library keeps one connection for the whole process
		if conn, err := dbus.SessionBus(); err == nil {
			_ = conn.Close()
		}
	})
	return ring
}

func TestSecretsOfAnyLengthComeBackAndLeaveNothing(t *testing.T) {
	ring, k := start(t), Keychain{}
	random := rand.New(rand.NewPCG(1, 1))
	secrets := []string{"short", strings.Repeat("a", itemSize), strings.Repeat("界", itemSize), "mcptray-parts:2:ABC", strings.Repeat("z", MaxSize), "two\nlines"}
	for range 5 {
		secrets = append(secrets, strings.Repeat(fmt.Sprint(random.Int()), 1+random.IntN(600)))
	}
	for _, secret := range secrets {
		testbed.Must(t, k.Set(t.Context(), "demo/TOKEN", secret))
		if got, err := k.Get(t.Context(), "demo/TOKEN"); err != nil || got != secret {
			t.Fatalf("%d bytes came back as %d, %v", len(secret), len(got), err)
		}
		if items := ring.Items(); items > 2+len(secret)*4/3/itemSize || len(secret) > 2560 && items < 3 {
			t.Errorf("%d bytes are in %d items", len(secret), items)
		}
	}
	testbed.Must(t, k.Delete(t.Context(), "demo/TOKEN"))
	testbed.Must(t, k.Delete(t.Context(), "demo/TOKEN"))
	if items := ring.Items(); items != 0 {
		t.Errorf("%d items are left", items)
	}
	if err := k.Set(t.Context(), "demo/TOKEN", strings.Repeat("z", MaxSize+1)); !errors.Is(err, ErrTooLong) {
		t.Errorf("an overlong secret gave %v", err)
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	ring := start(t)
	want := func(limit time.Duration, want error) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		if _, err := (Keychain{}).Get(ctx, "absent"); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	want(time.Minute, ErrNotFound)
	ring.Lock()
	want(time.Minute, ErrLocked)
	testbed.Must(t, ring.Daemon.Process.Signal(syscall.SIGSTOP)) // as silent as an unanswered dialog
	want(100*time.Millisecond, ErrTimeout)
	ring.Stop()
	want(time.Minute, ErrUnavailable)
}

func TestTheRecordedBusServesAStrippedEnvironment(t *testing.T) {
	ring := start(t)
	t.Setenv(busVariable, "")
	testbed.Must(t, Keychain{RecordedBus: ring.Address}.Set(t.Context(), "demo/TOKEN", "secret"))
	if ring.Items() != 1 {
		t.Error("the secret went elsewhere")
	}
}

func TestNoBusIsEverStarted(t *testing.T) {
	if _, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid())); err == nil {
		t.Skip("this user has a bus")
	}
	dir := t.TempDir()
	testbed.Must(t, os.WriteFile(filepath.Join(dir, "dbus-launch"), []byte("#!/bin/sh\n: > \"$0.ran\"\n"), 0o700))
	t.Setenv("PATH", dir)
	t.Setenv(busVariable, "autolaunch:")
	if _, err := (Keychain{RecordedBus: "unix:path=/nonexistent"}).Get(t.Context(), "absent"); !errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "dbus-launch.ran")); err == nil {
		t.Error("dbus-launch was run")
	}
}
