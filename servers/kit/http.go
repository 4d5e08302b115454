package kit

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"

	"mcptray/internal/toolerror"
)

// maxReply bounds memory. The largest real design files are near a third of it.
const maxReply = 256 << 20

// Reply is an upstream service's answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// client follows no redirect to another host, since Go would send a custom token header along.
var client = http.Client{
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if first := via[0].URL; len(via) > 5 || next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

// Get fetches url from the named service. It fails only if no whole reply arrives.
func Get(ctx context.Context, service, url string, header http.Header) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return Reply{}, err
	}
	req.Header = header
	resp, err := client.Do(req)
	if err != nil {
		return Reply{}, unreachable(ctx, service, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case err != nil:
		return Reply{}, unreachable(ctx, service, err)
	case len(body) > maxReply:
		return Reply{}, Fail(toolerror.TooLarge, "%s's answer is over %d MB. Ask for a smaller part.", service, maxReply>>20)
	}
	return Reply{resp.StatusCode, resp.Header, body}, nil
}

func unreachable(ctx context.Context, service string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return Fail(toolerror.UpstreamDown, "This computer does not trust the certificate that was shown for %s. A company filter or a Wi-Fi sign-in page may be in the way. Try another network, or ask IT.", service)
	}
	return Fail(toolerror.UpstreamDown, "%s cannot be reached. Check the internet connection, then try again.", service)
}
