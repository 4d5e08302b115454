package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/text"
	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
	"mcptray/servers/sheet"
)

func origin(place string) string {
	u, err := url.Parse(place)
	if err != nil || !kit.IsAddress(place) {
		return ""
	}
	return strings.ToLower(u.Scheme + "://" + u.Host)
}

// origins are the sites that the sheets are on.
func origins(settings kit.Settings) []string {
	all := []string{origin(settings.Get("stock")), origin(settings.Get("orders"))}
	return slices.Compact(slices.DeleteFunc(all, func(site string) bool { return site == "" }))
}

// download gets a sheet from an address. The token goes to one site only.
func download(ctx context.Context, cfg kit.Config, place string) ([]byte, error) {
	request := kit.Request{URL: exportLink(place), Repeatable: true, Limit: sheet.MaxSize, Header: http.Header{}}
	_, request.Service, _ = strings.Cut(origin(place), "://") // the rest may be a secret link
	sites, chosen := origins(cfg.Settings), origin(cfg.Settings.Get(cfg.Settings.Get(sendToKey)))
	if cfg.Token != "" && len(sites) > 1 && chosen == "" {
		return nil, health.Invalid(text.T("The two sheets are on different sites, and the token may go to only one."),
			text.T("Choose which in MCP Tray, under Advanced, or with the setting %s.", sendToKey))
	}
	signed := cfg.Token != "" && origin(place) == cmp.Or(chosen, sites[0])
	if signed {
		request.Header.Set("Authorization", "Bearer "+cfg.Token)
	}
	reply, err := kit.Do(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case !signed && (reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden):
		return nil, health.Invalid(text.T("%s wants a sign-in.", request.Service), text.T("Share the sheet with anyone who has the link, or add a token for that site in MCP Tray."))
	case reply.Status == http.StatusNotFound:
		return nil, health.Invalid(text.T("%s has no sheet at that address.", request.Service), text.T("Check the address in MCP Tray."))
	}
	return reply.Body, reply.Err()
}

// exportLink turns the address of a Google sheet, as a browser shows it, into that of its CSV.
func exportLink(place string) string {
	u, err := url.Parse(place)
	if err != nil || u.Host != "docs.google.com" || !strings.HasPrefix(u.Path, "/spreadsheets/") || !strings.HasSuffix(u.Path, "/edit") {
		return place
	}
	query := url.Values{"format": {"csv"}}
	fragment, _ := url.ParseQuery(u.Fragment)
	if tab := cmp.Or(fragment.Get("gid"), u.Query().Get("gid")); tab != "" {
		query.Set("gid", tab)
	}
	u.Path, u.RawQuery, u.Fragment = strings.TrimSuffix(u.Path, "edit")+"export", query.Encode(), ""
	return u.String()
}

// settled is how long after a save a file's time can be trusted to change with the next. Some disks count in twos of seconds.
const settled = 2 * time.Second

// fileStamp changes whenever a file does. It is empty if that cannot be relied on.
func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()).Abs() < settled {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// readFile gives a file only if it did not change while it was read.
func readFile(path string) ([]byte, error) {
	for range 3 {
		before, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && !before.Mode().IsRegular():
			return nil, health.Invalid(text.T("There is no file at %s.", path), text.T("Choose a file that exists, or plug in its disk."))
		case err == nil && before.Size() > sheet.MaxSize:
			return nil, health.Invalid(text.T("It is over %d MB.", sheet.MaxSize>>20), text.T("Split it, such as by year."))
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, health.Invalid(text.T("%s cannot be opened.", path), text.T("Close it in other programs, and check that you may read it."))
		}
		if after, err := os.Stat(path); err == nil && before != nil && after.Size() == int64(len(content)) && after.ModTime().Equal(before.ModTime()) {
			return content, nil
		}
	}
	return nil, kit.Fail(toolerror.NotReady, "It is being saved. Try again in a moment.")
}

func fetch(ctx context.Context, cfg kit.Config, place string) ([]byte, error) {
	if kit.IsAddress(place) {
		return download(ctx, cfg, place)
	}
	return readFile(place)
}
