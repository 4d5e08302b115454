package footprint

import (
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
)

const role = "FOOTPRINT_TEST_ROLE"

// TestMain is also the programs that the tests look at. Each says when it is ready, and ends with its input.
func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "":
		os.Exit(m.Run())
	case "parent":
		child := exec.Command(os.Args[0]) //nolint:noctx // It ends with its input.
		child.Env = append(os.Environ(), role+"="+os.Args[1])
		child.Stdin, child.Stderr = os.Stdin, os.Stderr
		_ = child.Run()
		return
	}
	socket, err := open(os.Getenv(role))
	if err != nil {
		os.Exit(1)
	}
	defer socket.Close()
	_, _ = os.Stderr.WriteString("r")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

//nolint:noctx // Nothing waits.
func open(what string) (io.Closer, error) {
	switch what {
	case "tcp":
		return net.Listen("tcp", "127.0.0.1:0")
	case "udp":
		return net.ListenPacket("udp", "127.0.0.1:0")
	case "nothing":
		return io.NopCloser(nil), nil
	}
	return net.Dial("tcp", what) //nolint:gosec // The test's own listener.
}

func TestWhatAChildHoldsCountsAsItsParents(t *testing.T) {
	service, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer service.Close()
	for opens, want := range map[string]Network{
		"nothing": {}, "tcp": {Listening: true}, "udp": {Listening: true}, service.Addr().String(): {Connected: true},
	} {
		parent := exec.CommandContext(t.Context(), os.Args[0], opens)
		parent.Env = append(os.Environ(), role+"=parent")
		input, err := parent.StdinPipe()
		must(t, err)
		ready, err := parent.StderrPipe()
		must(t, err)
		must(t, parent.Start())
		_, err = ready.Read(make([]byte, 1))
		must(t, err)

		got, err := NetworkOf(t.Context(), parent.Process.Pid)
		if err != nil || got != want {
			t.Errorf("with %s open: got %+v, %v; want %+v", opens, got, err, want)
		}
		if Memory(t.Context(), parent.Process.Pid) == 0 {
			t.Error("it uses no memory")
		}
		must(t, input.Close())
		must(t, parent.Wait())
		if _, err := NetworkOf(t.Context(), parent.Process.Pid); err == nil {
			t.Error("a program that has ended is said to have nothing open")
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
