package catalogue

import (
	"net/url"
	"slices"
	"strings"

	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// Recognise returns the listing of the service that someone's command or address is a server for, or nil.
func Recognise(in definition.Invocation) *Listing {
	in = essence(in)
	if host := hostOf(in.URL); host != "" {
		return find(All, func(l *Listing) bool { return hostOf(l.URL) == host || slices.Contains(l.Hosts, host) })
	}
	name, _ := packageIn(in.Command)
	if name == "" {
		return nil
	}
	return find(All, func(l *Listing) bool {
		return l.Package == name || l.ByToken != nil && l.ByToken.Package == name || slices.Contains(l.Others, name)
	})
}

// Simpler returns the hosted server that does the work of someone's command or outdated address, or nil. It gives
// none for one that was told to do less, or to use another host, since the hosted server would not know of that.
func Simpler(server definition.Server) *Listing {
	in := essence(server.Invocation())
	l := Recognise(in)
	switch {
	case l == nil || l.URL == "":
		return nil
	case in.URL != "":
		if l.Outdated != "" && strings.HasPrefix(in.URL, l.Outdated) && len(server.Secrets) == 0 {
			return l
		}
		return nil
	}
	_, args := packageIn(in.Command)
	told := args
	for variable, value := range in.Env {
		told = append(told, variable+"="+value)
	}
	pointed := definition.Server{Settings: definition.With(server.Settings, "", told)} // an argument may name a host too
	if slices.ContainsFunc(told, isLimit) || !l.reaches(pointed.Hosts()) {
		return nil
	}
	if token := l.MainToken(); token != nil && !l.SignIn && !hasSecret(server, token.Variable) {
		return nil // the user would have to fetch another
	}
	return l
}

func hasSecret(server definition.Server, variable string) bool {
	_, has := server.Secrets[variable]
	return has
}

// isLimit reports whether an argument or a variable seems to narrow what a server may do, or where it goes.
func isLimit(told string) bool {
	told = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(told))
	return slices.ContainsFunc([]string{"readonly", "tools", "features", "filter", "projectref", "host"},
		func(sign string) bool { return strings.Contains(told, sign) })
}

// reaches reports whether all of a server's Hosts are the listing's service's own.
func (l *Listing) reaches(hosts string) bool {
	isForeign := func(host string) bool { return l.Sites == "" || !strings.HasSuffix(host, l.Sites) }
	return hosts == definition.UsualHost || !slices.ContainsFunc(strings.Fields(hosts), isForeign)
}

// The packages whose place a built-in server can take.
const (
	Framelink  = "figma-developer-mcp"
	Filesystem = "@modelcontextprotocol/server-filesystem"
)

// BuiltInFor returns the kind of the built-in server that does the work of someone's command, or "".
func BuiltInFor(in definition.Invocation) string {
	name, _ := packageIn(essence(in).Command)
	return map[string]string{Framelink: "figma", Filesystem: "files", officialMemory.Package: "memory"}[name]
}

// essence is an invocation with no shell round its command, and with mcp-remote's address in its place.
func essence(in definition.Invocation) definition.Invocation {
	remote, _ := snippet.Bridged(in)
	return remote
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" {
		return ""
	}
	return strings.ToLower(u.Host)
}

// packageIn names the package or the image that a command runs, if that is from its usual registry.
func packageIn(command []string) (name string, args []string) {
	p, args, ok := programs.PackageIn(command)
	if !ok {
		p, args, ok = programs.PythonPackageIn(command)
	}
	switch {
	case ok && p.Registry == "":
		return p.Name, slices.Clone(args)
	case len(command) == 0 || programs.BaseName(command[0]) != "docker":
		return "", nil
	}
	for i, word := range command[1:] {
		image, _, _ := strings.Cut(word, ":")
		if strings.HasPrefix(image, "mcp/") || strings.HasPrefix(image, "ghcr.io/") {
			return image, slices.Concat(command[1:i+1], command[i+2:])
		}
	}
	return "", nil
}
