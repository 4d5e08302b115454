package health

const (
	newToken    = "Make a new token, and put it in MCP Tray."
	unreachable = `fetch failed|UND_ERR_CONNECT_TIMEOUT|ECONNRESET|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|ENETUNREACH|` +
		`ConnectTimeoutError|NameResolutionError`
)

// serviceRules are about the token, the service and the network.
var serviceRules = []Rule{
	{
		Code: CookieLogin, Fixes: []Fix{FixToken},
		Message: "The sign-in cookie of %s is stale or incomplete.",
		Next:    "Sign in again, and copy the whole cookie.", InUse: true,
		Sign: `(?i)(?:status|HTTP)\D{0,12}\b418\b|'418 `,
	},
	{
		Code: TokenScope, Fixes: []Fix{FixToken}, Quotes: true,
		Message: "The token of %s lacks a permission.",
		Next:    newToken, InUse: true,
		Sign: `Invalid scope|Resource not accessible by personal access token|missing_scope`,
	},
	{
		Code: TokenRejected, Fixes: []Fix{FixToken}, Quotes: true,
		Message: "The service behind %s no longer accepts your token.",
		Next:    newToken, InUse: true,
		Sign: `API token is invalid|Invalid token|Token expired|invalid_auth|Bad credentials|401 Unauthorized`,
	},
	{
		Code:    NotShared,
		Message: "%s is connected, but what you asked for has not been shared with it.",
		Next:    "Share that page or file with it, or ask its owner to.", InUse: true,
		Sign: `object_not_found|File not exportable|not_in_channel`,
	},
	{
		Code: RateLimit, Fixes: []Fix{FixSwap},
		Message: "The service behind %s is limiting requests.",
		Next:    "Try again later, or see what your plan there allows.", InUse: true,
		Sign: `(?i)(?:status|HTTP)\D{0,12}\b429\b|Too Many Requests|rate limit exceeded`,
	},
	{
		Code: ResultTooLarge, Fixes: []Fix{FixSwap, FixLetRun},
		Message: "%s gave an answer that is too large for a chat.",
		Next:    "Ask for less at once, such as one page or frame. When MCP Tray runs it, the AI is told to.", InUse: true,
		Sign: `exceeds maximum length of 1048576|Tool result is too large|exceeds maximum allowed tokens`,
	},
	{
		Code: BrowserUnavailable, Fixes: []Fix{FixIsolated}, Quotes: true,
		Message: "%s has no browser to use.",
		Next:    "Install Google Chrome, and start the server with --isolated.",
		Link:    "https://www.google.com/chrome/", InUse: true,
		Sign: `Chromium distribution '\w+' is not found|(?i:browser is already (?:in use|running))|` +
			`Could not find (?:Google )?Chrom|Browser specified in your config is not installed`,
	},
	{
		Code:    BrowserUnavailable,
		Message: "%s has no browser to use.",
		Next:    "Have it downloaded as its instructions say, usually with npx playwright install chromium.", InUse: true,
		Sign: `Executable doesn't exist at`,
	},
	{
		Code:    BrowserUnavailable,
		Message: "The browser of %s cannot start in its sandbox, as this computer or container is set up.",
		Next:    "Run it as an ordinary user and with the Chrome that is installed, or see its instructions on the sandbox.",
		Sign:    `No usable sandbox|Running as root without --no-sandbox|Chromium sandboxing failed`, InUse: true,
	},
	{
		Code: ProxyIgnored, Fixes: []Fix{FixLetRun},
		Message: "%s does not use this computer's proxy.",
		Many:    "%d servers do not use this computer's proxy.",
		Next:    letRun, InUse: true,
		Sign: unreachable,
		When: func(e Evidence) bool { return e.Proxy },
	},
	{
		Code: TelemetryBlocks, Quotes: true,
		Message: "%s waits to report its use to a site that it cannot reach.",
		Next:    "Turn off its telemetry, as its instructions say, or let that site through.",
		Sign:    either(`(?:`+unreachable+`).*`+usageSite, usageSite+`.*(?:`+unreachable+`)`),
	},
	{
		Code: Offline, Quotes: true,
		Message: "%s cannot reach its service.",
		Many:    "%d servers cannot reach their services.",
		Next:    "Check the internet connection. If its service is an app on this computer, open that.", InUse: true,
		Sign: unreachable,
	},
}

// usageSite is the name of a host that collects figures on a program's use.
const usageSite = `\b(?:(?:telemetry|track|stats|metrics)\.[\w.-]*\w|(?:mixpanel|posthog)\.com|(?:segment|sentry)\.io)`
