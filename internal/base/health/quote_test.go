package health

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTheLineThatMattersIsQuotedAndJudged(t *testing.T) {
	for output, want := range map[string]string{
		"/a.js:1\nthrow e\n^\n\nTypeError: a is no function\n    at b (/a.js:1:1)\n\nNode.js v22.1.0": "server TypeError: a is no function",
		"Traceback (most recent call last):\n  File \"a.py\"\n    b()\nValueError: invalid port\nBye": "set-up ValueError: invalid port",
		"\x1b[31mError: EACCES: permission denied\x1b[0m\nShutting down":                              "computer Error: EACCES: permission denied",
		"npm warn deprecated a: fails on Mondays\nGoodbye":                                            "server Goodbye",
		"error: No luck\n  cause: the disk is asleep\n  help: wake it\nBye":                           "server error: No luck cause: the disk is asleep help: wake it",
		"2026-01-02 10:00:00,123 - Error: no key\nPlease run notes login":                             "set-up Error: no key Please run notes login",
		"MCP error -32603: Notes API error: too cold":                                                 "service Notes API error: too cold",
		"ZodError: [\n  {\n    \"code\": \"custom\",\n    \"message\": \"Invalid option\"\n  }\n]":    "set-up ZodError: Invalid option",
		"\n  \n----\n": "server ",
	} {
		if quote := Quote(output); string(BlameFor(quote))+" "+quote != want {
			t.Errorf("got %s %q, want %q", BlameFor(quote), quote, want)
		}
	}
}

func TestAKnownCauseIsQuotedWhereItShows(t *testing.T) {
	const output = "launch: Executable doesn't exist at /a\n╔══╗\n║ Please run: a install ║\n║ The team ║\n╚══╝"
	if got := QuoteOn(BrowserUnavailable, output); got != "launch: Executable doesn't exist at /a Please run: a install" {
		t.Errorf("got %q", got)
	}
}

func FuzzQuote(f *testing.F) {
	f.Add("Error: a:\nb\n")
	f.Fuzz(func(t *testing.T, output string) {
		if quote := Quote(output); strings.Contains(quote, "\n") || utf8.RuneCountInString(quote) > maxQuote+1 {
			t.Errorf("got %q", quote)
		}
	})
}
