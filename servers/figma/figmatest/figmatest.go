// Package figmatest is a stand-in for Figma's REST API, on loopback.
package figmatest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Link points to the frame in the file that the stand-in always has.
const Link = "https://www.figma.com/design/SignIn/Sign-in?node-id=1-2"

//go:embed signin.json
var signIn []byte

// Server is the stand-in.
type Server struct {
	URL string

	mu       sync.Mutex
	accounts map[string]string // by token
	files    map[string][]byte // replies to GET /v1/files/:key
	reads    int
}

// Start runs a stand-in until the test ends. It accepts no token until it is told to.
func Start(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{accounts: map[string]string{}, files: map[string][]byte{"SignIn": signIn}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/me", s.authorised(func(w http.ResponseWriter, _ *http.Request, account string) {
		_, _ = fmt.Fprintf(w, `{"id":"1","handle":%q,"email":"account@example.com","img_url":""}`, account)
	}))
	mux.HandleFunc("GET /v1/files/{key}", s.authorised(s.file))
	mux.HandleFunc("GET /v1/files/{key}/nodes", s.authorised(s.file))
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Accept makes token the only valid one.
func (s *Server) Accept(token, account string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.accounts = map[string]string{token: account}
}

// AddFile serves a whole-file reply under key.
func (s *Server) AddFile(key string, reply []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[key] = reply
}

// Reads counts the requests that Figma rations.
func (s *Server) Reads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reads
}

func (s *Server) authorised(next func(w http.ResponseWriter, r *http.Request, account string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		if account, ok := s.accounts[r.Header.Get("X-Figma-Token")]; ok {
			next(w, r, account)
		} else {
			refuse(w, http.StatusForbidden, "Invalid token")
		}
	}
}

func refuse(w http.ResponseWriter, status int, text string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"status":%d,"err":%q}`, status, text)
}

// part is what a whole file and each entry of a reply to /nodes have in common.
type part struct {
	Document   json.RawMessage `json:"document"`
	Components json.RawMessage `json:"components"`
	Styles     json.RawMessage `json:"styles"`
}

func (s *Server) file(w http.ResponseWriter, r *http.Request, _ string) {
	s.reads++
	reply, ok := s.files[r.PathValue("key")]
	id := r.URL.Query().Get("ids")
	var file struct {
		part
		Name string `json:"name"`
	}
	switch {
	case !ok:
		refuse(w, http.StatusNotFound, "Not found")
	case id == "" || json.Unmarshal(reply, &file) != nil:
		_, _ = w.Write(reply)
	default:
		nodes := map[string]*part{id: nil} // an unknown id is null, with status 200
		if file.Document = find(file.Document, id); file.Document != nil {
			nodes[id] = &file.part
		}
		_ = json.NewEncoder(w).Encode(struct {
			Name  string           `json:"name"`
			Nodes map[string]*part `json:"nodes"`
		}{file.Name, nodes})
	}
}

func find(text json.RawMessage, id string) json.RawMessage {
	var node struct {
		ID       string            `json:"id"`
		Children []json.RawMessage `json:"children"`
	}
	if json.Unmarshal(text, &node) == nil && node.ID == id {
		return text
	}
	for _, child := range node.Children {
		if found := find(child, id); found != nil {
			return found
		}
	}
	return nil
}
