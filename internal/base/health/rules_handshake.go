package health

const stuckSignIn = "Finish it there. If that page shows an error, delete the folder .mcp-auth in your home folder, " +
	"and restart the AI app."

// handshakeRules are about the sign-in, the handshake and the tool list.
var handshakeRules = []Rule{
	{
		Code:    SignInNeeded,
		Message: "%s needs you to sign in.",
		Next:    "Open MCP Tray, and press Sign in.",
	},
	{
		Code:    SignInAppNeeded,
		Message: "%s lets you sign in only through an app that you make there first.",
		Next:    "Make one in its developer settings, and give MCP Tray its client ID.",
		Sign: `does not support dynamic client registration|` +
			`[Dd]ynamic (?:client )?registration (?:is )?(?:not supported|failed: HTTP 40[45])`, InUse: true,
	},
	{
		Code:    SignInFailed,
		Message: "The sign-in to %s did not work.",
		Next:    "Try again. If it keeps happening, the details may help.",
	},
	{
		Code: SignInUnfinished, Fixes: []Fix{FixLetRun}, Quotes: true, InUse: true,
		Message: "You have signed in to %s, but the program that connects it could not finish that.",
		Next:    "Let MCP Tray run it and sign in there, or try an earlier version of that program.",
		Sign: `Token exchange failed|Authorization error: |No code verifier saved|` +
			`(?i:redirect[_ ]uri.{0,20}(?:mismatch|not match))`,
	},
	{
		Code: SignInElsewhere, InUse: true,
		Message: "The sign-in of %s is for another address than its set-up has.",
		Naming:  "The sign-in of %s is for the address %s, and its set-up has another.",
		Next:    "Put that address in its set-up, if it is the same service's.",
		Sign:    `Protected resource (https?://[^\s?]+)\S* does not match`,
	},
	{
		Code:    SignInRefused,
		Message: "The service behind %s lets only apps that it has approved sign in.",
		Sign: either(`"Forbidden" is not valid JSON|(?i:registration (?:rejected|failed).{0,20}HTTP 40[13])`,
			`invalid_redirect_uri|redirect_uris? (?:is|are) not (?:registered|allowed)`),
		InUse: true,
		Next:  "Add its address in the AI app's own settings. For Figma, use MCP Tray's own server, which takes a token.",
	},
	{
		Code:    SignInStuck,
		Message: "%s is waiting for a sign-in in your browser.",
		Next:    stuckSignIn,
		Sign: either(`wait-for-auth|Found invalid lockfile|Please authorize this client`,
			`(?i)visit(?:ing)? this URL|to sign in, use a web browser|waiting for (?:authori[sz]ation|authentication)`),
	},
	{
		Code: SignInStuck, Fixes: []Fix{FixLetRun}, InUse: true, When: isLogged,
		Message: "%s waited for a sign-in in your browser, which was not finished.",
		Next:    stuckSignIn,
		Sign:    `(?s)Waiting for authorization\.\.\.\n[^\n]*(?:timed out|[Tt]imeout)`,
	},
	{
		Code: CompanionClosed, Quotes: true,
		Message: "%s needs another app on this computer, which is closed.",
		Naming:  "%s needs another app on this computer, and nothing answers at %s.",
		Next:    "Open that app, and turn on its server or plugin. If it is on, compare its port with the server's.", InUse: true,
		Sign: `ECONNREFUSED (?:127\.0\.0\.1|::1|localhost):\d{3,5}`,
	},
	{
		Code: CompanionBusy, Quotes: true, InUse: true,
		Message: "The app that %s works with is busy, and turns it away.",
		Next:    "Close any dialog that is open in that app, and finish any edit. Then restart the AI app.",
		Sign:    `RPC_E_CALL_REJECTED|RPC_E_SERVERCALL_RETRYLATER|rejected by callee|-2147418111`,
	},
	{
		Code:    AddressSilent,
		Message: "The server at the address of %s takes the connection, and never answers.",
		Next:    "Try again later. If it runs on this computer, restart or update it, or the app that it is a part of.",
	},
	{
		Code: NeverServes, Quotes: true,
		Message: "%s ends with no error, and never acts as a server.",
		Next:    "Its command or its script is most likely for other work. Compare its set-up with its instructions.",
	},
	{
		Code: AddressNotRead, Quotes: true,
		Message: "%s asks at another address than its set-up gives, so it does not read that setting.",
		Next:    "Compare the names of its variables and options with the instructions for this version.",
	},
	{
		Code: RunsElsewhere, Quotes: true,
		Message: "%s runs on another computer, from where it cannot reach the apps on yours.",
		Next:    "Set it up to run on this computer, as its own instructions say.",
	},
	{
		Code: HTTPMode, Fixes: []Fix{FixStdio},
		Message: "%s waits for web requests, and never answers the AI app.",
		Naming:  "%s waits for web requests, and answers the AI app only if it is given %s.",
		Next:    "Give it its option for stdio. If it has none, start it yourself, and give the AI app its address.",
		Sign: `(?i)(?:listening|running|started|serving|(?:HTTP|SSE) server|transport \S+) (?:on|` +
			`at):? (?:port:? \d+|https?://|[\w.]*:\d{4})|(?:start|running).{0,40}\bin (?:HTTP|SSE) mode|Tomcat started|` +
			`https?://` + localHost + `:\d+/(?:mcp|sse)\b.{0,40}endpoint|running on (?:HTTP|SSE) at`,
		When: func(e Evidence) bool { return !e.failed },
	},
	{
		Code:    StartSlow,
		Message: "%s is slow to start. It may still work.",
		Next:    "The window, or doctor --wait, gives its result within a minute.",
	},
	{
		Code: StartTimeout, Fixes: []Fix{FixExperiment, FixLetRun},
		Message: "%s does not start in the time that AI apps allow.",
		Next:    "Let MCP Tray install it beforehand. If it has, look at its logs.",
	},
	{
		Code: StartBusy, Fixes: []Fix{FixExperiment},
		Message: "%s does long work before it answers, and AI apps give up on it.",
		Next:    "See in its instructions how to turn that off, or do it beforehand in a terminal.",
	},
	{
		Code:    NeverAnswers,
		Message: "%s runs, but says nothing and does not answer in the time that AI apps allow.",
		Next:    "Check that its command starts the server, and not the app that it is for. If so, it may wait for a site.",
	},
	{
		Code: HandshakeRefused, Fixes: []Fix{FixExperiment}, Quotes: true,
		Message: "%s starts, but fails at the way in which its AI app greets it.",
		Next:    makersJob,
		Sign:    `(?:Error connecting to|Connection failed|state: Error).*-32601`, InUse: true, When: isLogged,
	},
	{
		Code: GreetingInvalid, Blame: BlameServer,
		Message: "%s answers its AI app's greeting without a part that the protocol asks for.",
		Naming:  "%s answers its AI app's greeting without %s, which the protocol asks for.",
		Next:    makersJob,
	},
	{
		Code: MessageInvalid, Fixes: []Fix{FixLetRun}, Blame: BlameServer,
		Message: "%s sends a message that the protocol does not allow, such as an answer where none is due.",
		Next:    makersJob,
	},
	{
		Code: EndpointElsewhere, Blame: BlameServer, InUse: true,
		Message: "%s asks for its messages at another host or port than its own, which AI apps refuse.",
		Next:    "Use the address by which it knows itself, or send its maker a report.",
		Sign:    `Endpoint origin does not match|its messages would go to another host`,
	},
	{
		Code: Framing, Blame: BlameServer,
		Message: "%s does not write each message on a line of its own, so no AI app can read them.",
		Next:    makersJob,
		Sign:    `(?m)^Content-Length: \d+\r?$`,
		When:    func(e Evidence) bool { return !e.failed },
	},
	{
		Code:    NoTools,
		Message: "%s starts, but offers nothing for an AI app to use.",
		Next: "Most often its token or its settings are incomplete, or of the wrong kind. " +
			"If it needs none, try another version.",
	},
	{
		Code:    SessionLost,
		Message: "%s has restarted, and its AI app still uses the connection from before.",
		Next:    "Switch it off and on in that app, or restart the app.", InUse: true,
		Sign: either(`(?:POSTing to endpoint|status sending message to).*(?i:no valid session|session (?:not found|expired))`,
			`request before initialization was complete`),
	},
	{
		Code: StdoutNoise, Fixes: []Fix{FixLetRun},
		Message: "%s prints text where the AI app expects only messages.",
		Sign: `\[error\] (?:Client error(?: for command|:) |[\w-]+: )?Unexpected (?:token|non-whitespace).*JSON|` +
			`Failed to parse message:`,
		When: isLogged, InUse: true,
		Next: letRun,
	},
	{
		Code: SchemaRejected, Fixes: []Fix{FixLetRun},
		Message: "A tool of %s can make every chat fail.",
		Next:    "Let MCP Tray run it, which mends or hides that tool.",
		Sign: `Invalid schema for (?:function|tool)|tools\.\d+\.[\w.]*input_schema|invalid (?:input|output)Schema|` +
			`Failed to validate tool`,
		When: isLogged, InUse: true,
	},
	{
		Code: NameRejected, Fixes: []Fix{FixLetRun},
		Message: "A tool of %s has a name that the AI app refuses.",
		Next:    "Let MCP Tray run it, which renames that tool.",
	},
}
