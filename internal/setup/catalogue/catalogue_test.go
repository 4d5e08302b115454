package catalogue

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/tidwall/gjson"

	"mcptray/assets"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/internal/testbed"
	"mcptray/servers"
)

func TestEachListingIsWhole(t *testing.T) {
	icons := map[string]string{}
	for _, l := range All {
		icon := string(assets.Icon(l.Kind + ".svg"))
		for what, holds := range map[string]bool{
			"its words":               l.Title != "" && l.Summary != "" && l.Try != "" && l.Maker != "",
			"a group":                 slices.Contains(Groups, l.Group),
			"a Chinese keyword":       strings.ContainsFunc(l.Keywords, func(r rune) bool { return unicode.Is(unicode.Han, r) }),
			"an address or a version": (hostOf(l.URL) == "") != (l.Version == ""),
			"an address to sign in":   !l.SignIn || l.URL != "",
			"a kind of its own":       servers.ByKind(l.Kind) == nil && ByKind(l.Kind) == l && store.ValidName(l.Kind),
			"an icon of its own":      icon != "" && icons[icon] == "",
			"the steps to its token":  isGuided(l.MainToken()) && (l.ByToken == nil || isGuided(l.ByToken.MainToken())),
		} {
			if !holds {
				t.Errorf("%s lacks %s", l.Kind, what)
			}
		}
		icons[icon] = l.Kind
	}
}

func isGuided(token *definition.Token) bool {
	return token == nil || token.Steps != "" && (token.Page == "") == (token.Open == "")
}

func TestSlacksAppMayReadAndNotPost(t *testing.T) {
	page, err := url.Parse(ByKind("slack").MainToken().Page)
	testbed.Must(t, err)
	scopes := gjson.Get(page.Query().Get("manifest_json"), "oauth_config.scopes.user").Raw
	testbed.Holds(t, scopes, "channels:history", "search:read")
	testbed.Lacks(t, scopes, "write")
}

func TestOnlyARefusalRejectsAToken(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") + r.Header.Get("Version") {
		case "Bearer good1":
			_, _ = io.WriteString(w, `{"bot":{"name":"Studio"}}`)
		case "Bearer hotel1":
			_, _ = io.WriteString(w, `<html>Sign in to the Wi-Fi</html>`)
		case "Bearer narrow1":
			w.WriteHeader(http.StatusForbidden)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer service.Close()
	for token, want := range map[string]string{"good": "{true Studio } <nil>", "hotel": "{false  } <nil>", "narrow": "{false  } <nil>", "bad": "Notes does not accept"} {
		testbed.Holds(t, fmt.Sprint(probe{"Notes", service.URL, [2]string{"Version", "1"}, "bot.name"}.check(t.Context(), nil, token)), want)
	}
}
