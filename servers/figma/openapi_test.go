package figma_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"mcptray/internal/testbed"
	"mcptray/servers/figma"
	"mcptray/servers/figma/figmatest"
)

// openAPI returns Figma's description of its API, with its references as JSON Schema has them.
func openAPI(t *testing.T) gjson.Result {
	t.Helper()
	text, err := os.ReadFile(figmatest.Data + "/openapi.yaml")
	if err != nil {
		t.Skip("Figma's OpenAPI file is not here")
	}
	var document any // someone else's
	testbed.Must(t, yaml.Unmarshal(text, &document))
	encoded, err := json.Marshal(document)
	testbed.Must(t, err)
	return gjson.Parse(strings.ReplaceAll(string(encoded), "#/components/schemas/", "#/$defs/"))
}

func TestOurRequestsAndTheStandInsRepliesFitFigmasOpenAPIFile(t *testing.T) {
	spec, s := openAPI(t), start(t)
	var requests testbed.Log
	s.api.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		_, _ = io.WriteString(&requests, r.URL.RequestURI()+"\n")
		tooLarge := r.URL.Path == "/v1/files/SignIn" && !r.URL.Query().Has("depth")
		if tooLarge {
			figmatest.Refuse(w, http.StatusBadRequest, "Request too large.")
		}
		return tooLarge
	})
	_, err := figma.Description.MainToken().Check(t.Context(), s.config.Settings, s.config.Token)
	testbed.Must(t, err)
	s.Call("get_design", args("url", fileLink))
	for _, tool := range s.toolsForLinks() {
		s.Call(tool, args("url", fileLink+"?node-id=2-1"))
	}

	seen := map[string]bool{}
	for uri := range strings.FieldsSeq(requests.String() + "/v1/files/Unknown") {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.api.URL+uri, nil)
		path := strings.NewReplacer("SignIn", "{file_key}", "Unknown", "{file_key}").Replace(request.URL.Path)
		operation := spec.Get("paths." + gjson.Escape(path) + ".get")
		for name := range request.URL.Query() {
			allowed := operation.Get(`parameters.#(name=="` + name + `").schema`)
			if values := allowed.Get("enum").Array(); !allowed.Exists() || len(values) > 0 && !slices.ContainsFunc(values, func(v gjson.Result) bool { return v.Str == request.URL.Query().Get(name) }) {
				t.Errorf("%s: Figma takes no such %s", uri, name)
			}
		}
		request.Header.Set("X-Figma-Token", token)
		reply, err := http.DefaultClient.Do(request)
		testbed.Must(t, err)
		var body any // as the validator wants it
		testbed.Must(t, json.NewDecoder(reply.Body).Decode(&body))
		testbed.Must(t, reply.Body.Close())

		response := strings.ReplaceAll(strings.TrimPrefix(operation.Get("responses."+reply.Status[:3]+`.\$ref`).Str, "#/"), "/", ".")
		var schema jsonschema.Schema
		testbed.Must(t, json.Unmarshal([]byte(`{"allOf":[`+spec.Get(response+".content.application/json.schema").Raw+`],"$defs":`+spec.Get("components.schemas").Raw+`}`), &schema))
		resolved, err := schema.Resolve(nil)
		testbed.Must(t, err)
		seen[path] = true
		if resolved.Validate(body) != nil {
			t.Errorf("%s: %.2000v", uri, resolved.Validate(body))
		}
	}
	if len(seen) != 7 {
		t.Errorf("only these were checked: %v", seen)
	}
}
