package inventory

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
	"mcptray/servers/internal/sheet"
	"mcptray/servers/kit"
)

func origin(place string) string {
	u, err := url.Parse(place)
	if err != nil || !definition.IsAddress(place) {
		return ""
	}
	return strings.ToLower(u.Scheme + "://" + u.Host)
}

// origins are the sites that the sheets are on.
func origins(settings definition.Settings) []string {
	return sitesOf(slices.Concat(settings["stock"], settings["orders"]))
}

func sitesOf(places []string) (sites []string) {
	for _, place := range places {
		if site := origin(place); site != "" && !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites
}

// download gets a sheet from an address. The token goes to one site only.
func download(ctx context.Context, cfg kit.Config, place string) ([]byte, error) {
	request := kit.Request{URL: exportLink(place), Repeatable: true, Limit: sheet.MaxSize, Header: http.Header{}}
	_, request.Service, _ = strings.Cut(origin(place), "://") // the rest may be a secret link
	sites, chosen := origins(cfg.Settings), ""
	if own := sitesOf(cfg.Settings[cfg.Settings.Get(sendToKey)]); own != nil {
		chosen = own[0]
	}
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
		return nil, health.Invalid(text.T("%s wants a sign-in.", request.Service),
			text.T("Share the sheet with anyone who has the link, or add a token for that site in MCP Tray."))
	case reply.Status == http.StatusNotFound:
		return nil, health.Invalid(text.T("%s has no sheet at that address.", request.Service),
			text.T("Check the address in MCP Tray."))
	}
	return reply.Body, reply.Err()
}

// exportLink turns the address of a Google sheet, as a browser shows it, into that of its CSV.
func exportLink(place string) string {
	u, err := url.Parse(place)
	if err != nil || !strings.EqualFold(u.Host, "docs.google.com") {
		return place
	}
	parts := googleSheet().FindStringSubmatch(u.Path)
	if parts == nil {
		return place
	}
	document, isPublished := parts[1], parts[2] != ""
	query := url.Values{"format": {"csv"}}
	u.Path = document + "/export"
	if isPublished { // it has an id of its own, which /export does not know
		query = url.Values{"output": {"csv"}}
		u.Path = document + "/pub"
	}
	fragment, _ := url.ParseQuery(u.Fragment)
	if tab := cmp.Or(fragment.Get("gid"), u.Query().Get("gid")); tab != "" {
		query.Set("gid", tab)
	}
	if key := u.Query().Get("resourcekey"); key != "" { // some shared links need it
		query.Set("resourcekey", key)
	}
	u.RawQuery, u.Fragment = query.Encode(), ""
	return u.String()
}

var googleSheet = lazy.Regexp(
	`^((?:/a/[^/]+)?/spreadsheets(?:/u/\d+)?/d/(e/)?[^/]+)(?:/(?:edit|view|preview|htmlview|pubhtml)(?:/sheet)?)?/?$`)
