package health

func isLogged(e Evidence) bool { return e.Logged }

// logRules are what only an AI app's log, or our record of calls, can show.
var logRules = []Rule{
	{
		Code: AppImpatient, Fixes: []Fix{FixLetRun}, InUse: true, When: isLogged,
		Message: "%s took longer to start than its AI app waits.",
		Next:    "Give it more time in that app's settings, or let MCP Tray install it beforehand.",
		Sign: either(`MCP server "[^"]*" (?:connection timed out|timed out after)|Connection timeout triggered|timed out handshaking`,
			`timed out for .*\(initialize\)|"requestId":0,.*timed out`,
			`(?:Error (?:initializing|connecting to|creating)|Connection (?:failed|state: Error)).*(?:Request timed out|-32001)`),
	},
	{
		Code: AppWaits, Fixes: []Fix{FixLetRun}, InUse: true, When: isLogged,
		Message: "%s never answered when its AI app last started it.",
		Next:    "Restart that app. If it happens again, send the server's maker a report.",
		Sign:    `(?:.*Waiting for server to respond to .initialize.*\n){3}\z`,
	},
	{
		Code: ListFailedInApp, InUse: true, When: isLogged, Quotes: true,
		Message: "%s could not give its tools when its AI app asked for them.",
		Next:    "Open any app that it works with first, and then restart the AI app.",
		Sign:    `(?m)^Listing the tools failed: `,
	},
	{
		Code: StreamRefused, Fixes: []Fix{FixLetRun}, InUse: true, When: isLogged, Blame: BlameServer,
		Message: "%s answers with an error when its AI app asks to listen for news, so the app keeps dropping it.",
		Next:    "Let MCP Tray run it, or send its maker a report.",
		Sign:    `Failed to open SSE stream: (?:Bad Request|Not Acceptable|Internal Server Error)`,
	},
	{
		Code: CallTimeout, InUse: true, When: isLogged,
		Message: "The last call to %s took longer than its AI app waits.",
		Next:    "Ask for less at once, or give calls more time in that app's settings.",
		Sign:    `-32001\b.*[Tt]imed? ?out|"reason":".*Request timed out|timed out awaiting tools/call`,
	},
	{
		Code:    CallTimeout,
		Message: "The last call to %s has gone on for over a minute with no answer.",
		Next:    "Stop it, and ask for less at once. If a small request hangs too, restart the server or try another version.",
		Sign:    `still running \((?:[6-9]\d|\d{3,})s elapsed\)\s*\z`, InUse: true, When: isLogged,
	},
	{
		Code: ServiceSilent, InUse: true, When: isLogged, Quotes: true,
		Message: "%s starts, but the app or service behind it did not answer in time.",
		Next: "If the job is a long one, ask for less, or raise the server's own time limit. " +
			"Otherwise close any second copy of the server, and restart that app or service.",
		Sign: either(`(?i:error.*time(?:d )?out (?:while )?waiting for .{0,40}(?:response|reply|answer))`,
			`(?:ERROR|Error (?:executing|in)).*(?i:\btool\b.*time(?:d )?out)`),
	},
	{
		Code: ResultInvalid, InUse: true, Quotes: true, Blame: BlameServer,
		Message: "%s gives answers that do not fit what it has promised, so its AI app refuses them.",
		Next:    makersJob,
		Sign: either(`output schema but (?:did not return|no structured)|outputSchema defined but no structured`,
			`does not match (?:the )?tool(?:'s)? output schema|Output validation error|Invalid tools/call result`),
	},
	{
		Code: LocalhostIPv6, Fixes: []Fix{FixAmend},
		Message: "The AI app looks for %s at localhost by IPv6, where it does not listen.",
		Naming:  "%s looks for its app at localhost by IPv6, and that listens only at %s.",
		Next:    "Put 127.0.0.1 in the place of localhost.",
	},
	{
		Code:    PortOfAnother,
		Message: "%s gets an error page from the app that it asks on this computer.",
		Naming:  "%s gets an error page from %s, on this computer.",
		Next:    "Another program may have that port. Give its app a free one, and put the same in the server's set-up.",
	},
	{
		Code: EndsInCall, Quotes: true, Blame: BlameServer,
		Message: "%s starts, but ends in the middle of a call.",
		Next:    "Try its latest version, or else an earlier one, or send its maker a report.",
	},
	{
		Code:    CopyStuck,
		Message: "A call to %s has failed in its AI app, and the same call works in a new copy of it.",
		Next:    "Try again. If it still fails, the copy that is running is stuck: restart the AI app.",
	},
	{
		Code: CallsFail, Quotes: true,
		Message: "%s starts and lists its tools, but its calls fail.",
		Next:    "Restart the AI app, and check the server's settings and token. Then try another version, or tell its maker.",
	},
}
