package oauth

import (
	"context"
	_ "embed"
	"errors"
	"html"
	"io"
	"net/http"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

//go:embed page.html
var pageTemplate string

// A page is what the browser shows at the end of a sign-in. It has none of the service's words.
type page struct {
	good          bool
	heading, next string
}

func strayPage() page {
	return page{
		heading: text.T("This is not the sign-in that MCP Tray is waiting for."),
		next:    text.T("Go back to MCP Tray, and press Sign in there."),
	}
}

func closingPage(title string, err error) page {
	back := text.T("You can close this tab, and go back to MCP Tray.")
	switch {
	case err == nil:
		return page{good: true, heading: text.T("You are signed in to %s.", title), next: back}
	case errors.Is(err, context.Canceled):
		return page{heading: text.T("The sign-in was cancelled."), next: back}
	}
	return page{heading: health.From(err).Message, next: text.T("Go back to MCP Tray, which says what to do next.")}
}

func (p page) write(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	tone := "bad"
	if p.good {
		tone = "good"
	}
	filler := strings.NewReplacer("{{tone}}", tone,
		"{{heading}}", html.EscapeString(p.heading), "{{next}}", html.EscapeString(p.next))
	_, _ = io.WriteString(w, filler.Replace(pageTemplate))
}
