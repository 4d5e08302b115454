package doctor

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/snippet"
)

// Many a program does other work, and is an MCP server only if one word tells it to be.

// mostServingWords is how many are tried, each of which costs a start or two.
const mostServingWords = 3

var (
	// servingWord could be that one, and could not be one that installs or changes anything.
	servingWord = lazy.Regexp(`^(?:--)?(?:(?:start|run|serve)[-:])?(?:stdio|mcp|server?|start)(?:[-:](?:server?|stdio|mode))?$`)
	// listedWord finds what a usage text has at the start of a line, or among some choices.
	listedWord = lazy.Regexp(`(?m)(?:^[\s│]*(?:-\w, )?|[{,\[|])(-{0,2}[a-z][a-z:-]*)`)
	subcommand = lazy.Regexp(`^[a-z][a-z:_-]*$`)
)

// withServingWord adds that word, or puts it in the place of the entry's own, if its usage or its README has one.
func (p *patient) withServingWord(ctx context.Context) *health.Problem {
	bare, given := p.withoutSubcommands()
	var commands []launcher.Command
	for _, word := range p.servingWords(ctx, bare) {
		if !slices.Contains(p.started.Args, word) {
			commands = append(commands, withArguments(p.started, word))
		}
		if len(given) > 0 && !slices.Equal(given, []string{word}) {
			replaced := bare
			replaced.Args = slices.Insert(slices.Clone(bare.Args), slices.Index(p.started.Args, given[0]), word)
			commands = append(commands, replaced)
		}
	}
	at := p.firstThatWorks(ctx, commands)
	if at < 0 {
		return nil
	}
	args := commands[at].Args
	if len(args) > len(p.started.Args) {
		return health.About(health.ArgumentMissing, p.title, args[len(args)-1])
	}
	was, now := strings.Join(given, " "), args[slices.Index(p.started.Args, given[0])]
	problem := health.About(health.ArgumentUnknown, p.title, was)
	problem.Message = text.T("%s starts as a server with %s, and its set-up has %s.", p.title, now, p.masked(was))
	problem.Next = text.T("Put that in its place, among its arguments.")
	return problem
}

// withServingWordForFolder is for a program that has taken such a word for the name of a file or a folder.
func (p *patient) withServingWordForFolder(ctx context.Context) *health.Problem {
	if _, given := p.withoutSubcommands(); !slices.ContainsFunc(given, servingWord().MatchString) {
		return nil
	}
	return p.withServingWord(ctx)
}

// withoutSubcommands takes the plain words with which a patient's own arguments begin out of its command.
func (p *patient) withoutSubcommands() (_ launcher.Command, words []string) {
	command, own := p.started, p.ownArguments()
	for _, word := range own {
		isWord := subcommand().MatchString(word) || servingWord().MatchString(word)
		if !isWord || p.mustStay(word, "") || slices.Index(command.Args, word) < len(command.Args)-len(own) {
			break
		}
		words = append(words, word)
	}
	from := len(command.Args) - len(own)
	command.Args = slices.Concat(command.Args[:from], command.Args[from+len(words):])
	return command, words
}

// servingWords are those in a patient's output and its README, or else in the help that its bare command gives.
func (p *patient) servingWords(ctx context.Context, bare launcher.Command) []string {
	words := listedIn(p.output)
	examples, _ := snippet.Parse(p.readme()) // many have none
	for _, example := range examples {
		if example.Name != "" { // and so is a set-up, not just any line for a terminal
			words = append(words, example.Command...)
		}
	}
	if words = servingAmong(words); len(words) > 0 {
		return words
	}
	return servingAmong(listedIn(said(p.retry(ctx, withArguments(bare, "--help"), soon))))
}

func listedIn(usage string) (words []string) {
	for _, found := range listedWord().FindAllStringSubmatch(text.WithoutColours(usage), -1) {
		words = append(words, found[1])
	}
	return words
}

// servingAmong gives each once, and those that name the protocol or its transport first.
func servingAmong(words []string) (serving []string) {
	for _, telling := range []string{"stdio", "mcp", ""} {
		for _, word := range words {
			if servingWord().MatchString(word) && strings.Contains(word, telling) && !slices.Contains(serving, word) {
				serving = append(serving, word)
			}
		}
	}
	return serving[:min(len(serving), mostServingWords)]
}

func withArguments(command launcher.Command, words ...string) launcher.Command {
	command.Args = slices.Concat(command.Args, words)
	return command
}

// noteUnserved narrows down the problem of a program that has ended with no error and no answer.
func (p *patient) noteUnserved() {
	isUnexplained := p.problem.Code == health.Unknown || p.problem.Code == health.SilentExit
	if !isUnexplained || p.probe.Exit != "exit status 0" || health.Complaint(p.output) != "" {
		return
	}
	code, _ := os.ReadFile(p.script()) // most are started with none
	isNeverRun := strings.Contains(string(code), "FastMCP(") && !regexp.MustCompile(`\.run\w*\(|main\(`).Match(code)
	if !isNeverRun && p.output == "" {
		return
	}
	p.problem = *health.Explain(health.NeverServes, p.title).WithDetails(p.problem.Details)
	if isNeverRun {
		p.problem.Message = text.T("The script of %s sets up a server, and ends without running it.", p.title)
		p.problem.Next = text.T("Start it with mcp run in the place of python, or add the line mcp.run() at its end.")
	}
}
