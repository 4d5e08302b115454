package health

import (
	"strings"
	"testing"
)

func TestEveryShapeHasARule(t *testing.T) {
	for _, s := range shapes {
		if RuleOf(s.code).Code != s.code {
			t.Errorf("%s has none", s.code)
		}
	}
}

// Each output has its cause, and after a space what that is about.
//
//nolint:gosec // Errors about credentials, and none themselves.
var lastErrors = map[string]string{
	"usage: notes [-h]\nnotes: error: unrecognized arguments: --stdio":                     "argument-unknown --stdio",
	"Usage: notes [OPTIONS]\nTry 'notes --help' for help.\n\nError: No such option: --db":  "argument-unknown --db",
	"error: unknown option '--token'":                                                      "argument-unknown --token",
	"flag provided but not defined: -mode\nUsage of notes:\n  -key string\n\tnot required": "argument-unknown -mode",
	`Error: unknown command "serve" for "notes"`:                                           "argument-unknown serve",
	"node: bad option: -y": "argument-unknown -y",
	"notes: error: the following arguments are required: --db-path":               "argument-missing --db-path",
	"error: the following required arguments were not provided:\n  --root <ROOT>": "argument-missing --root",
	`Error: required flag(s) "site" not set`:                                      "argument-missing site",
	"Please provide a database URL as a command-line argument":                    "argument-missing",
	"notes: error: argument --transport: invalid choice: 'http'":                  "value-wrong --transport",
	"Usage: notes <folder>": "usage-shown",

	"Error: Missing required environment variables: SHOP_URL, SHOP_KEY":                           "env-missing SHOP_URL",
	"Please set the NOTES_TOKEN environment variable":                                             "env-missing NOTES_TOKEN",
	"错误：请设置 MAPS_KEY 环境变量":                                                                        "env-missing MAPS_KEY",
	"WARNING: SENTRY_DSN not set\nsqlite3.OperationalError: database is locked":                   "file-locked",
	"Warning: NOTES_KEY not set\nTypeError: Cannot read properties of undefined":                  "env-missing NOTES_KEY",
	"ValidationError: 1 validation error for Settings\nshop_url\n  Field required [type=missing]": "setting-absent shop_url",
	"ValidationError: 1 validation error for Settings\nlog_level\n  Input should be 'INFO'":       "value-wrong log_level",
	"Error: SHOP_URL must start with https://":                                                    "value-wrong SHOP_URL",
	"TypeError: Invalid URL\n    at new URL (node:internal/url:1:1)":                              "value-wrong",

	"Error: ENOENT: no such file or directory, open '/a/keys.json'":      "file-missing /a/keys.json",
	"FileNotFoundError: [Errno 2] No such file or directory: 'a/b.yaml'": "file-missing a/b.yaml",
	"Error: Unable to access jarfile /a/b.jar":                           "file-missing /a/b.jar",
	"fatal: open /var/log/a.log: permission denied":                      "access-denied /var/log/a.log",
	"Error: ENOENT: no such file or directory, mkdir '/logs'":            "cwd-unwritable",

	`error: password authentication failed for user "shop"`:                   "password-refused",
	"botocore.exceptions.NoCredentialsError: Unable to locate credentials":    "login-needed",
	"AxiosError: Request failed with status code 401":                         "token-rejected",
	"fatal: dial tcp 127.0.0.1:5432: connect: connection refused":             "companion-app-closed",
	"fatal: dial tcp 10.0.0.5:5432: connect: connection refused":              "service-closed 10.0.0.5:5432",
	"fatal: dial tcp: lookup db.example: no such host":                        "host-unknown db.example",
	"ImportError: Using SOCKS proxy, but the 'socksio' package is not there.": "proxy-broken",

	`error: database "shpo" does not exist`:                                     "database-absent",
	"pyodbc.Error: [unixODBC] Can't open lib 'ODBC Driver 17' : file not found": "driver-missing",
	"Error: Request failed with status code 402":                                "credit-spent",
	"Error: Notes API has not been used in project 12 before or it is disabled": "feature-off",
	"HTTPError: 410 Client Error: Gone for url":                                 "service-changed",
	"Error: The model small-1 has been decommissioned":                          "service-changed",
	"Error: Request had insufficient authentication scopes.":                    "token-scope",
	"Error: Request failed with status code 404":                                "service-not-found",
	`SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON`:      "answer-is-a-page",
	"Error: socket hang up":                                                     "connection-cut",
	"TypeError: Cannot convert argument to a ByteString":                        "token-garbled",
	"Error: Access denied - path outside allowed directories: /a":               "outside-allowed",
	"Error: EMFILE: too many open files, watch":                                 "too-many-files",
	"Error: Missing X server or $DISPLAY":                                       "no-screen",
	"keyring.errors.NoKeyringError: No recommended backend":                     "keyring-absent",
	"Error: Already connected to a transport":                                   "one-client-only",
	"Error: Missing required variables:\n  - SHOP_URL\n  - SHOP_KEY":            "env-missing SHOP_URL",

	"Error (401): API key must be provided as a variable (NOTES_API_KEY)":     "env-missing NOTES_API_KEY",
	"NOTES_HOST should only contain a hostname\nUsage: notes [--host=<host>]": "value-wrong NOTES_HOST",
	"Error: Unsupported database type in DSN: postgress":                      "value-wrong",
	"Error: Your free trial has ended":                                        "credit-spent",
	"Error: Premium required, reason: PREMIUM_REQUIRED":                       "credit-spent",
	"Error: Disallowed gateway intents were provided":                         "token-scope",
	"Error: Valid user authentication required":                               "login-needed",
	"Error: 409 Conflict: make sure that only one bot instance is running":    "file-locked",
	"Error: server closed the connection unexpectedly":                        "connection-cut",
	"Error: Command timeout after 30s: route":                                 "service-silent",
	"Error: No devices connected":                                             "device-absent",
	"Error: Reminders access not authorized":                                  "macos-permission",
	"com_error: (-2147418111, 'RPC_E_CALL_REJECTED')":                         "companion-app-busy",
	"Error: invalid configuration: no configuration has been provided":        "setting-absent",
	"Error POSTing to endpoint: session expired":                              "session-lost",
	"MCP error -32602: Invalid tools/call result":                             "result-invalid",

	`Please install it with: pip install "notes[cli]"`:                          "extra-missing notes[cli]",
	"npm error notarget No matching version found for notes@next":               "version-not-found",
	"error: Request failed after 3 retries":                                     "download-blocked",
	"ImportError: cannot import name 'a' from partially initialized module 'b'": "server-bug",
	"ImportError: cannot import name 'Self' from 'typing'":                      "runtime-version",
	"java.lang.UnsupportedClassVersionError: a/B has been compiled by":          "runtime-version",
	"This server requires Node.js 22 or later":                                  "runtime-version",
	"Error [ERR_REQUIRE_ESM]: require() of ES Module /a/b.js not supported":     "module-format",
	`TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts"`:      "started-wrongly",
	"SyntaxError: The requested module 'zod' does not provide an export named":  "library-mismatch zod",
	"TypeError: App.__init__() got an unexpected keyword argument 'port'":       "library-mismatch App",
	"ReferenceError: TOOL_LIST is not defined":                                  "server-bug",
	"/a/node_modules/.bin/notes: 1: import: not found":                          "script-header",
	`/usr/bin/env: ‘node\r’: No such file or directory`:                         "script-header",
	"  × Failed to build `fast==1.0`\n  ╰─▶ Call to `build_wheel` failed":       "build-failed",
	"docker: Error response from daemon: pull access denied for notes":          "docker-image",
	`Error: exec: "kubectl": executable file not found in $PATH`:                "helper-missing kubectl",
	"Listening on port 80\nEOFError: EOF when reading a line":                   "needs-terminal",
	"Listening on port 80\nTypeError: Cannot read properties of null (reading)": "",
	"Loaded 403 notes with NOTES_MODE=fast\nError: no luck":                     "",
}

func TestTheCauseIsReadFromTheShapeOfTheLastError(t *testing.T) {
	for output, want := range lastErrors {
		got := ""
		if p := Read(Evidence{Output: "Starting\n" + output + "\n"}); p != nil {
			got = strings.TrimSpace(string(p.Code) + " " + p.Setting)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for output := range lastErrors {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		if p := Read(Evidence{Title: "Notes", Output: output}); p != nil && !strings.Contains(p.Message, "Notes") {
			t.Errorf("got %+v", p)
		}
	})
}
