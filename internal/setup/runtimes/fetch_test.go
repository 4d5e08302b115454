package runtimes

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// A site serves files, and can break off each archive.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	files    map[string][]byte
	sent     int        // the bytes of archives
	cut      func() int // if set, how many of those to send before hanging up
	noResume bool
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{files: map[string][]byte{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

type cutWriter struct {
	http.ResponseWriter
	site *site
	left int
}

func (w *cutWriter) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p[:min(len(p), w.left)])
	w.left, w.site.sent = w.left-n, w.site.sent+n
	if n < len(p) {
		err = errors.New("cut off")
	}
	return n, err
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	content, ok := s.files[r.URL.Path]
	if !ok {
		http.NotFound(w, r)
		return
	}
	if strings.HasSuffix(r.URL.Path, ".tar.gz") {
		cutter := &cutWriter{w, s, len(content)}
		if s.cut != nil {
			cutter.left = s.cut()
		}
		w = cutter
	}
	if s.noResume {
		r.Header.Del("Range")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// change keeps out of the way of a request.
func (s *site) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *site) put(path string, content []byte) { s.change(func() { s.files[path] = content }) }

func (s *site) bytesSent() (sent int) {
	s.change(func() { sent = s.sent })
	return sent
}

// program says its version.
func program(version string) string { return "#!/bin/sh\necho " + version + "\n" }

// tarred has a megabyte of noise too.
func tarred(name, content string) []byte {
	noise := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var out bytes.Buffer
	packed, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	archive := tar.NewWriter(packed)
	for _, file := range [][2]string{{name, content}, {"top/noise", string(noise)}} {
		_ = archive.WriteHeader(&tar.Header{Name: file[0], Mode: 0o755, Size: int64(len(file[1]))})
		_, _ = archive.Write([]byte(file[1]))
	}
	_, _ = archive.Close(), packed.Close()
	return out.Bytes()
}

// publish makes a version the latest of its line, and returns its archive's path.
func (s *site) publish(version string, archive []byte) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := "node-v" + version + "-linux-x64.tar.gz"
	sums := fmt.Sprintf("%064d  node-v%s-linux-x64.tar.xz\n%x  %s\n", 0, version, sha256.Sum256(archive), file)
	s.files["/latest-v"+version[:2]+".x/SHASUMS256.txt"] = []byte(sums)
	s.files["/v"+version+"/"+file] = archive
	return "/v" + version + "/" + file
}

func (s *site) publishNode(version string) string {
	return s.publish(version, tarred("top/bin/node", program("v"+version)))
}

func fetcherFor(t *testing.T, s *site) Fetcher {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for Node is a shell script")
	}
	nowhere := "http://127.0.0.1:9"
	c := computer.Computer{OS: "linux", Home: testbed.TempDir(t), Getenv: func(string) string { return "" }}
	depot := In(c)
	depot.Arch = "amd64"
	depot.otherPlaces = &places{node: s.URL, uv: s.URL, pypi: s.URL, nodeMirror: nowhere, pypiMirror: nowhere}
	return Fetcher{Depot: depot}
}

func (f Fetcher) getNode(ctx context.Context, least string) error {
	return f.Meet(ctx, f.Offer(Need{Node, least}))
}

// holds checks all that is in Node's folder, but for its lock. A download that is unfinished is named "part".
func holds(t *testing.T, f Fetcher, want ...string) {
	t.Helper()
	entries, _ := os.ReadDir(f.shelf(Node))
	var names []string
	for _, entry := range entries {
		if isPart(entry.Name()) {
			names = append(names, "part")
		} else if entry.Name() != ".lock" {
			names = append(names, entry.Name())
		}
	}
	if !slices.Equal(names, want) {
		t.Errorf("the folder has %q, want %q", names, want)
	}
}

func wantProblem(t *testing.T, err error, code health.Code, words string) {
	t.Helper()
	if !health.Is(err, code) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %s with %q", err, code, words)
	}
}

func TestAConnectionThatKeepsBreakingSendsEachByteOnce(t *testing.T) {
	for seed := range uint64(5) {
		s, random := newSite(t), rand.New(rand.NewPCG(seed, 0))
		archive := s.files[s.publishNode("24.1.0")]
		s.change(func() { s.cut = func() int { return 1 + random.IntN(400_000) } })
		f := fetcherFor(t, s)
		testbed.Must(t, f.getNode(t.Context(), ""))
		holds(t, f, "24.1.0")
		if s.bytesSent() != len(archive) {
			t.Errorf("seed %d: %d bytes were sent of %d", seed, s.bytesSent(), len(archive))
		}
	}
}

// cancelHalfWay leaves a part of the archive.
func cancelHalfWay(t *testing.T, f Fetcher) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.Progress = func(step Step) {
		if step.Done > 0 && step.Total > 1<<20 {
			cancel()
		}
	}
	if err := f.getNode(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	holds(t, f, "part")
}

func TestADownloadGoesOnAfterCancel(t *testing.T) {
	for _, trouble := range []string{"none", "no resuming", "a spoiled part", "too long a part", "a kill while unpacking"} {
		t.Run(trouble, func(t *testing.T) {
			s := newSite(t)
			archive := s.files[s.publishNode("24.1.0")]
			f := fetcherFor(t, s)
			cancelHalfWay(t, f)
			parts, _ := filepath.Glob(filepath.Join(f.shelf(Node), "*.part"))
			switch trouble {
			case "a spoiled part":
				testbed.WriteFile(t, parts[0], "not this")
			case "too long a part":
				testbed.WriteFile(t, parts[0], string(archive)+"more")
			case "a kill while unpacking":
				testbed.WriteFile(t, filepath.Join(f.shelf(Node), scratchPrefix+"1", "top", "bin", "node"), "half")
			}
			s.change(func() { s.sent, s.noResume = 0, trouble == "no resuming" })
			testbed.Must(t, f.getNode(t.Context(), ""))
			holds(t, f, "24.1.0")
			if trouble == "none" && s.bytesSent() >= len(archive) {
				t.Errorf("all %d bytes were sent again", s.bytesSent())
			}
		})
	}
}

func TestAnArchiveWithAnotherChecksumIsNeverUnpacked(t *testing.T) {
	s := newSite(t)
	f := fetcherFor(t, s)
	ran := filepath.Join(f.Home, "ran")
	s.put(s.publishNode("24.1.0"), tarred("top/bin/node", "#!/bin/sh\ntouch '"+ran+"'; echo v24.1.0"))
	wantProblem(t, f.getNode(t.Context(), ""), health.DownloadBlocked, "not the one that its makers published")
	if computer.Exists(ran) || Size(f.Dir) > 0 {
		t.Error("it was run, or kept")
	}
}

func TestAnArchiveCannotWriteOutsideItsFolder(t *testing.T) {
	s := newSite(t)
	s.publish("24.1.0", tarred("../../escaped", "text"))
	f := fetcherFor(t, s)
	wantProblem(t, f.getNode(t.Context(), ""), health.InstallFailed, "cannot be unpacked safely")
	holds(t, f, "part")
}

func TestEachFaultOfTheNetworkIsNamed(t *testing.T) {
	s := newSite(t)
	f := fetcherFor(t, s)
	wantProblem(t, f.getNode(t.Context(), ""), health.DownloadBlocked, "Node.js cannot be downloaded")
	s.put("/latest-v24.x/SHASUMS256.txt", []byte("<html>Sign in to use this Wi-Fi</html>"))
	wantProblem(t, f.getNode(t.Context(), ""), health.DownloadBlocked, "Wi-Fi sign-in page")
	untrusted := httptest.NewTLSServer(s)
	defer untrusted.Close()
	f.otherPlaces.node = untrusted.URL
	wantProblem(t, f.getNode(t.Context(), ""), health.CertificateUntrusted, "certificate")
}

func TestTheLineFitsThePackageAndTheSystem(t *testing.T) {
	s := newSite(t)
	s.publish("24.1.0", tarred("top/bin/node", "#!/bin/sh\necho 'Symbol not found' >&2; exit 1"))
	s.publishNode("22.3.0")
	f := fetcherFor(t, s)
	wantProblem(t, f.getNode(t.Context(), "v24.1"), health.RuntimeUnfit, "does not run on this computer")
	testbed.Must(t, f.getNode(t.Context(), "v20"))
	s.publishNode("26.2.0")
	testbed.Must(t, f.getNode(t.Context(), "v25"))
	holds(t, f, "22.3.0", "26.2.0")
	if f.CanMeet(Need{Node, "v99"}) || !f.CanMeet(Need{Python, "v3.13.2"}) || f.CanMeet(Need{"", "v20"}) {
		t.Error("CanMeet is wrong")
	}
}

func TestANewerReleaseComesBesideTheOld(t *testing.T) {
	s := newSite(t)
	s.publishNode("24.9.0")
	f := fetcherFor(t, s)
	testbed.Must(t, f.getNode(t.Context(), ""))
	old := f.Kept(Node)[0]
	if version, err := f.Newer(t.Context(), old); version != "" || err != nil {
		t.Errorf("got %q, %v", version, err)
	}
	s.publishNode("24.10.0")
	version, _ := f.Newer(t.Context(), old)
	next, err := f.Renew(t.Context(), old)
	if version != "24.10.0" || err != nil || !slices.Equal(f.Kept(Node), []Kept{next, old}) {
		t.Fatalf("got %q and %v, %v", version, f.Kept(Node), err)
	}
	testbed.Must(t, f.Remove(t.Context(), old))
	holds(t, f, "24.10.0")
}

func TestAMirrorInChinaIsHeldToTheOfficialChecksums(t *testing.T) {
	official, mirror := newSite(t), newSite(t)
	f := fetcherFor(t, official)
	f.otherPlaces.nodeMirror, f.otherPlaces.pypiMirror = mirror.URL, mirror.URL
	testbed.Must(t, f.SetInChina(true))
	official.publishNode("24.1.0")
	mirror.publish("24.1.0", tarred("top/bin/node", program("v24.1.0 with more")))
	wantProblem(t, f.getNode(t.Context(), ""), health.DownloadBlocked, "not the one")
	mirror.publishNode("24.1.0")
	testbed.Must(t, f.getNode(t.Context(), ""))
	if official.bytesSent() > 0 {
		t.Error("the archive came from the official site")
	}

	var wheel bytes.Buffer
	zipped := zip.NewWriter(&wheel)
	for _, name := range []string{"uv/__init__.py", "uv-" + uvVersion + ".data/scripts/uv"} {
		header := &zip.FileHeader{Name: name}
		header.SetMode(0o755)
		file, _ := zipped.CreateHeader(header)
		_, _ = file.Write([]byte(program("uv " + uvVersion)))
	}
	_ = zipped.Close()
	file := func(tag string) string { return "/packages/ab/cd/uv-" + uvVersion + "-py3-none-" + tag + ".whl" }
	ours := file("manylinux_2_17_x86_64.manylinux2014_x86_64")
	mirror.put(ours, wheel.Bytes())
	row := `{"url": "https://files.example%s", "digests": {"sha256": "%x"}}`
	official.put("/pypi/uv/"+uvVersion+"/json", fmt.Appendf(nil, `{"urls": [`+row+`,`+row+`]}`,
		file("macosx_10_12_x86_64"), sha256.Sum256(nil), ours, sha256.Sum256(wheel.Bytes())))
	testbed.Must(t, f.Meet(t.Context(), f.Offer(Need{Kind: UV})))
	if kept := f.Kept(UV); len(kept) != 1 || kept[0].Version != uvVersion {
		t.Errorf("got %v", kept)
	}
}
