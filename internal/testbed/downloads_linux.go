package testbed

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// RuntimesFolder has the archives that .ci/runtimes has packed. Without them the test is skipped.
func RuntimesFolder(tb testing.TB) string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	dir := filepath.Join(here, "../../../build/runtimes")
	if _, err := os.Stat(dir); err != nil {
		tb.Skip("there are no runtimes to serve: run .ci/runtimes, which needs micromamba")
	}
	return dir
}

// Downloads stands in for the sites of Node, uv and Python, with their real programs, and for PyPI.
type Downloads struct {
	*httptest.Server

	mu     sync.Mutex
	wheels map[string][]byte // by file name
	asked  []string
}

// ServeDownloads starts them, and points a home at them.
func (h *Home) ServeDownloads() *Downloads {
	h.tb.Helper()
	dir := RuntimesFolder(h.tb)
	d := &Downloads{wheels: map[string][]byte{}}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/simple/{name}/", d.listWheels)
	mux.HandleFunc("/wheels/{file}", d.sendWheel)
	d.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		d.asked = append(d.asked, r.URL.Path)
		d.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	h.tb.Cleanup(d.Close)
	pythons := filepath.Join(TempDir(h.tb), "pythons.json")
	WriteFile(h.tb, pythons, d.pythonList(h.tb, dir))
	h.Desktop = append(h.Desktop, "MCPTRAY_NODE_MIRROR="+d.URL+"/node", "MCPTRAY_UV_MIRROR="+d.URL+"/uv",
		"UV_DEFAULT_INDEX="+d.URL+"/simple", "UV_PYTHON_DOWNLOADS_JSON_URL="+pythons, "UV_HTTP_RETRIES=0")
	return d
}

// pythonList takes the place of the one that is built into uv.
func (d *Downloads) pythonList(tb testing.TB, dir string) string {
	tb.Helper()
	archives, err := filepath.Glob(filepath.Join(dir, "python", "3.13.*.tar.gz"))
	Must(tb, err)
	file := filepath.Base(archives[0])
	patch := strings.Split(file, ".")[2]
	return fmt.Sprintf(`{"cpython-3.13.%s-linux-x86_64-gnu": {"name": "cpython", "arch": {"family": "x86_64", "variant": null},
		"os": "linux", "libc": "gnu", "major": 3, "minor": 13, "patch": %[1]s, "prerelease": "", "variant": null,
		"url": %q, "sha256": "%x"}}`, patch, d.URL+"/python/"+file, sha256.Sum256([]byte(ReadFile(tb, archives[0]))))
}

// Asked counts the requests for paths that match a pattern.
func (d *Downloads) Asked(pattern string) (count int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, asked := range d.asked {
		if matches, _ := path.Match(pattern, asked); matches {
			count++
		}
	}
	return count
}

// A Wheel is a package for PyPI, with one module of its name.
type Wheel struct {
	Name, Version string
	Code          string   // of the module. If it has a main function, that is the package's program.
	Metadata      []string // more lines, such as "Requires-Dist: mcp"
}

// Publish adds a package to the index, or replaces that version.
func (d *Downloads) Publish(w Wheel) {
	module := strings.ReplaceAll(w.Name, "-", "_")
	info := module + "-" + w.Version + ".dist-info/"
	metadata := append([]string{"Metadata-Version: 2.1", "Name: " + w.Name, "Version: " + w.Version}, w.Metadata...)
	files := map[string]string{
		module + "/__init__.py": w.Code,
		info + "METADATA":       strings.Join(metadata, "\n") + "\n",
		info + "WHEEL":          "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
	}
	if strings.Contains(w.Code, "def main(") {
		files[info+"entry_points.txt"] = fmt.Sprintf("[console_scripts]\n%s = %s:main\n", w.Name, module)
	}
	files[info+"RECORD"] = strings.Join(append(slices.Sorted(maps.Keys(files)), info+"RECORD"), ",,\n") + ",,\n"
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _ := zipped.Create(name) // none of this can fail in memory
		_, _ = file.Write([]byte(files[name]))
	}
	_ = zipped.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.wheels[module+"-"+w.Version+"-py3-none-any.whl"] = archive.Bytes()
}

func (d *Downloads) listWheels(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var page strings.Builder
	for file, content := range d.wheels {
		if strings.HasPrefix(file, strings.ReplaceAll(r.PathValue("name"), "-", "_")+"-") {
			fmt.Fprintf(&page, `<a href="/wheels/%s#sha256=%x">%[1]s</a>`, file, sha256.Sum256(content))
		}
	}
	if page.Len() == 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	_, _ = w.Write([]byte(page.String()))
}

func (d *Downloads) sendWheel(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	content := d.wheels[r.PathValue("file")]
	d.mu.Unlock()
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}
