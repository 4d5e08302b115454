package programs

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/testbed"
)

// emptyDisk returns a Finder for a computer that has nothing on it.
func emptyDisk(t *testing.T, system string, env map[string]string) Finder {
	t.Helper()
	root := testbed.TempDir(t)
	getenv := func(name string) string { return strings.ReplaceAll(env[name], "ROOT", root) }
	return Finder{Computer: computer.Computer{OS: system, Root: root, Home: filepath.Join(root, "home"), Getenv: getenv}}
}

func script(t *testing.T, f Finder, path, body string) string {
	t.Helper()
	path = filepath.Join(f.Root, path)
	testbed.WriteFile(t, path, "#!/bin/sh\n"+body+"\n")
	testbed.Must(t, os.Chmod(path, 0o700))
	return path
}

func needsUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("it needs shell scripts, links or permission bits")
	}
}

func TestTheNodeThatIsChosenIsNewEnoughAndFirstOnThePath(t *testing.T) {
	needsUnix(t)
	f := emptyDisk(t, "darwin", map[string]string{"PATH": "ROOT/home/.nvm/versions/node/v14.1.0/bin", "HTTPS_PROXY": "http://127.0.0.1:9"})
	_, err := f.Node(t.Context(), "Notes", "")
	if p := health.From(err); p.Code != health.ProgramMissing || p.Fix != health.FixInstall || p.Runtime != "node" {
		t.Errorf("got %+v", p)
	}
	install := func(version string) string {
		script(t, f, "home/.nvm/versions/node/"+version+"/bin/npx", "")
		return filepath.Dir(script(t, f, "home/.nvm/versions/node/"+version+"/bin/node", "echo "+version))
	}
	install("v14.1.0")
	_, err = f.Choose(t.Context(), "Notes", []string{"npx", "x"})
	testbed.Holds(t, fmt.Sprint(err), "Node.js 18 or later, and this computer has 14.1.0")

	install("v20.9.0")
	newest := install("v20.10.0")
	command, err := f.Choose(t.Context(), "Notes", []string{"npx", "x"})
	testbed.Must(t, err)
	testbed.Holds(t, command[0], newest)
	testbed.Holds(t, strings.Join(f.Environment(t.Context(), command[0]), "\n"), "\nPATH="+newest+":", "PYTHONUTF8=1", "NODE_USE_ENV_PROXY=1", "NO_PROXY=localhost")
	_, err = f.Node(t.Context(), "Notes", "v22")
	testbed.Holds(t, fmt.Sprint(err), "22 or later, and this computer has 20.10.0")
}

func TestProgramsAreFoundWhereInstallersPutThem(t *testing.T) {
	for _, folder := range []string{
		"opt/homebrew/bin", "home/.volta/bin", "home/.local/bin", "home/Library/Application Support/fnm/node-versions/v22.1.0/installation/bin",
	} {
		f := emptyDisk(t, "darwin", nil)
		want := script(t, f, folder+"/tool", "")
		if command, found := f.Locate([]string{"tool", "a"}); !found || command[0] != want {
			t.Errorf("%s: got %v", folder, command)
		}
	}
}

func TestOnWindowsNoBatchFileStandsBetween(t *testing.T) {
	f := emptyDisk(t, "windows", map[string]string{"USERPROFILE": "ROOT/home", "SYSTEMROOT": "ROOT/Windows", "HTTPS_PROXY": "http://127.0.0.1:9"})
	node := script(t, f, "Program Files/nodejs/node.exe", "")
	target := script(t, f, "home/AppData/Roaming/npm/node_modules/notes/cli.js", "")
	script(t, f, "home/AppData/Roaming/npm/notes.cmd", `"%_prog%"  "%dp0%\node_modules\notes\cli.js" %*`)
	if command, _ := f.Locate([]string{"notes", "a & b"}); fmt.Sprintf("%q", command) != fmt.Sprintf("%q", []string{node, target, "a & b"}) {
		t.Errorf("got %q", command)
	}
	testbed.Holds(t, strings.Join(f.Environment(t.Context(), node), "\n"),
		"APPDATA="+filepath.Join(f.Home, "AppData/Roaming"), "ProgramData="+filepath.Join(f.Root, "ProgramData"), "PATHEXT=.COM")
}

func TestTheLoginShellIsAskedAndNoPasswordIsKept(t *testing.T) {
	needsUnix(t)
	f := emptyDisk(t, "linux", map[string]string{"SHELL": "ROOT/shell", "PATH": "/usr/bin"})
	want := script(t, f, "home/own/tool", "")
	script(t, f, "shell", `echo Welcome; export PATH="`+filepath.Dir(want)+`:." SSL_CERT_FILE=/company.pem HTTP_PROXY=http://me:pw@proxy SECRET=1; eval "$4"`)
	f.Terminal = f.Survey(t.Context())
	if command, _ := f.Locate([]string{"tool"}); command[0] != want || len(f.Terminal.Path) != 2 {
		t.Errorf("got %v from %v", command, f.Terminal.Path)
	}
	testbed.Holds(t, fmt.Sprint(f.Inherited()), "SSL_CERT_FILE=/company.pem")
	testbed.Lacks(t, fmt.Sprint(f.Terminal), "pw@", "SECRET")
}

func TestOnlyAPackageFromARegistryIsInstalled(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @acme/notes@1.2.3 --flag": "{@acme/notes 1.2.3  } [--flag]", "npm exec --yes notes -- a": "{notes   } [a]",
		"npx.cmd -p notes@next serve a": "{notes next serve } [a]", "pnpm dlx --registry=http://r notes": "{notes   http://r} []",
		"npx github:acme/notes": "", "npx ./notes": "", "npx --prefix x notes": "", "npx -y": "", "uvx notes": "",
	} {
		got := ""
		if p, args, ok := PackageIn(strings.Fields(line)); ok {
			got = fmt.Sprintf("{%s %s %s %s} %v", p.Name, p.Version, p.Bin, p.Registry, args)
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

func TestOnlyAPackageFromPyPIIsLocked(t *testing.T) {
	for line, want := range map[string]string{
		"uvx notes":                                        "notes    [] []",
		"uvx.exe -q Notes.MCP@latest --from x":             "Notes.MCP    [] [--from x]",
		"uv tool run --python=3.12 notes[pdf]@1.2.post1 a": "notes[pdf] 1.2.post1  3.12 [] [a]",
		"uvx --from notes>=1,<3 --with mcp<2 -w pip serve": "notes >=1,<3 serve  [mcp<2 pip] []",
		"pipx run --spec notes==1.0 serve a":               "notes 1.0 serve  [] [a]",

		"uvx --from git+https://example.com/notes serve": "", "uvx --from . serve": "", "uvx notes.whl": "", "uvx": "",
		"uvx --with ./extra notes": "", "uvx --python /bin/python notes": "", "uvx --env-file .env notes": "",
		"uvx -i https://{{TOKEN}}@example.com notes": "", "uvx python x.py": "", "uv run notes": "", "npx notes": "",
	} {
		got := ""
		if p, args, ok := PythonPackageIn(strings.Fields(line)); ok {
			got = fmt.Sprintf("%s %s %s %s %v %v", p.Name+p.Python.Extras, p.Version, p.Bin, p.Python.Version, p.Python.With, args)
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

func FuzzNoWordOfACommandBecomesAnOptionOfUV(f *testing.F) {
	f.Add("uvx --from notes[pdf]>=1 --with mcp<2 -p 3.12 serve a")
	f.Fuzz(func(t *testing.T, line string) {
		p, _, ok := PythonPackageIn(strings.Split(line, " "))
		if !ok {
			return
		}
		for _, wanted := range append(p.Python.With, p.Name+p.Python.Extras+p.Version) {
			if strings.HasPrefix(wanted, "-") || strings.ContainsAny(wanted, "\r\n/\\") {
				t.Errorf("uv would be asked for %q", wanted)
			}
		}
	})
}

func TestWhatCannotBeFetchedIsNamedWithItsDownloadPage(t *testing.T) {
	p := emptyDisk(t, "darwin", nil).Missing("Notes", "/gone/docker")
	testbed.Holds(t, p.Message+string(p.Fix)+p.Link, "needs Docker", string(health.FixDownload), "https://www.docker.com/")
}
