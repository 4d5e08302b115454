package runtimes

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
)

const (
	// maxArchive is several times the largest runtime's.
	maxArchive = 400 << 20
	// stallLimit is how long a download may bring nothing.
	stallLimit = 30 * time.Second
	// maxFruitless is how many tries in a row may get no further.
	maxFruitless = 3
)

var errStalled = errors.New("nothing arrived for 30 seconds")

const partEnding = ".part"

func isPart(name string) bool { return strings.HasSuffix(name, partEnding) }

// A download is a release's archive as it arrives. Its file is named by its checksum, so that a later download of
// the same bytes goes on from where this one stopped.
type download struct {
	release
	file     *os.File
	size     int64 // so far
	progress Progress
}

// download returns a release's archive, which has the right checksum. Hold the kind's lock.
func (d Depot) download(ctx context.Context, r release, progress Progress) (*os.File, error) {
	name := r.sha256 + partEnding
	d.deleteFrom(r.kind, func(other string) bool { return isPart(other) && other != name })
	file, err := os.OpenFile(filepath.Join(d.shelf(r.kind), name), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := (&download{release: r, file: file, progress: progress}).finish(ctx); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func (d *download) finish(ctx context.Context) error {
	isRight, err := d.check()
	// What an earlier download left may be what is wrong, so then there is a second try, from the start.
	for tries := 1 + min(d.size, 1); tries > 0 && !isRight && err == nil; tries-- {
		if err := d.getRest(ctx); err != nil {
			return err
		}
		if isRight, err = d.check(); !isRight && err == nil {
			err = d.startOver()
		}
	}
	if isRight || err != nil {
		return err
	}
	return &health.Problem{
		Code: health.DownloadBlocked, Details: hostOf(d.url),
		Message: text.T("The download of %s is not the one that its makers published, so it was thrown away.", d.kind.Name()),
		Next:    text.T("A company filter or a Wi-Fi sign-in page may be in the way. Try another network, or ask IT."),
	}
}

// check reads the file to its end, and reports whether it has the right checksum.
func (d *download) check() (bool, error) {
	if _, err := d.file.Seek(0, io.SeekStart); err != nil {
		return false, err
	}
	hash := sha256.New()
	size, err := io.Copy(hash, d.file)
	d.size = size
	return hex.EncodeToString(hash.Sum(nil)) == d.sha256, err
}

func (d *download) startOver() error {
	d.size = 0
	return d.file.Truncate(0)
}

// getRest goes on through broken connections, for as long as it gets further.
func (d *download) getRest(ctx context.Context) error {
	client := webclient.New()
	furthest, fruitless := d.size, 0
	for {
		err := d.try(ctx, client)
		if _, isOfDisk := errors.AsType[*fs.PathError](err); err == nil || isOfDisk || ctx.Err() != nil {
			return err
		}
		if fruitless++; d.size > furthest {
			furthest, fruitless = d.size, 0
		}
		if fruitless == maxFruitless {
			return err
		}
		select {
		case <-time.After(time.Duration(fruitless) * 250 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *download) try(ctx context.Context, client *webclient.Client) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer watchdog.Stop()

	var answer http.Header
	request := webclient.Request{
		Service: hostOf(d.url), URL: d.url, Limit: maxArchive, Opened: func(h http.Header) { answer = h },
		Header: http.Header{"Accept-Encoding": {"identity"}},
	}
	if d.size > 0 {
		request.Header = http.Header{"Range": {fmt.Sprintf("bytes=%d-", d.size)}} // for which Go asks for no compression
	}
	reply, err := client.Stream(ctx, request, func(body io.Reader) error {
		return d.receive(answer, body, func() { watchdog.Reset(stallLimit) })
	})
	_, isOfDisk := errors.AsType[*fs.PathError](err)
	switch {
	case isOfDisk:
		return err
	case err == nil && (reply.OK() || reply.Status == http.StatusRequestedRangeNotSatisfiable):
		return nil // there is no more; the checksum tells whether it is right
	}
	return notDownloaded(ctx, d.kind, d.url, reply.Status, err)
}

// receive adds an answer's body to the file. A server that cannot resume sends the whole.
func (d *download) receive(answer http.Header, body io.Reader, alive func()) error {
	if !strings.HasPrefix(answer.Get("Content-Range"), fmt.Sprintf("bytes %d-", d.size)) {
		if err := d.startOver(); err != nil {
			return err
		}
	}
	total, err := strconv.ParseInt(answer.Get("Content-Length"), 10, 64)
	if err == nil {
		total += d.size
	}
	const chunk = 256 << 10
	watched := watchedWriter{io.NewOffsetWriter(d.file, d.size), alive}
	for d.size <= maxArchive {
		d.tell(total)
		n, err := io.CopyN(watched, body, chunk)
		d.size += n
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (d *download) tell(total int64) {
	words := text.T("Downloading %s…", d.kind.Name())
	if total > 0 {
		words = text.T("Downloading %s: %d of %d MB", d.kind.Name(), d.size>>20, total>>20)
	}
	d.progress.Tell(words, d.size, total)
}

// A watchedWriter says each time that something arrives.
type watchedWriter struct {
	io.Writer
	alive func()
}

func (w watchedWriter) Write(p []byte) (int, error) {
	w.alive()
	return w.Writer.Write(p)
}

// notDownloaded explains a request that failed with an error, or else with a status.
func notDownloaded(ctx context.Context, kind Kind, address string, status int, err error) error {
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errStalled):
		err = cause
	case cause != nil:
		return cause
	case err == nil:
		err = fmt.Errorf("%s answered with status %d", hostOf(address), status)
	}
	evidence := health.Evidence{Title: kind.Name(), Output: "download failed: " + err.Error(), Installing: true}
	return health.Recognise(evidence).WithDetails(err.Error())
}
