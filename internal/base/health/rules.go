package health

const (
	letRun      = "That ends when MCP Tray runs it."
	newToken    = "Make a new token, and put it in MCP Tray."
	unreachable = `fetch failed|UND_ERR_CONNECT_TIMEOUT|ECONNRESET|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|ENETUNREACH|` +
		`ConnectTimeoutError|NameResolutionError`
	report = "Send its maker a report."
	oldMCP = `No module named 'mcp\.|cannot import name '\w+' from 'mcp[.']|'Server' object has no attribute`
)

// Rules are the causes that the check-up knows. Those with a sign are tried in order, so a cause comes
// before what follows from it.
var Rules = []Rule{
	// The app and its file.
	{
		Code:    ClientMissing,
		Message: "%s found no AI app on this computer.",
		Next:    "Install Claude Desktop, Cursor or another, and open it once.",
	},
	{
		Code:    OrgPolicy,
		Message: "Your organisation has turned off local servers in %s.",
		Next:    "Ask IT to turn on isLocalDevMcpEnabled.",
	},
	{
		Code: ConfigInvalid, Fixes: []Fix{FixRepair},
		Message: "%s's settings file has a mistake.",
		Next:    "Repair it. You see the change first.",
	},
	{
		Code: ConfigWrongFile, Fixes: []Fix{FixBring},
		Message: "%s has servers in a second settings file, which it does not read.",
		Next:    "Copy them to the one that it does.",
	},
	{
		Code: ConfigOverwritten, Fixes: []Fix{FixPutBack},
		Message: "Servers have gone from %s's settings.",
		Next:    "Put them back, or leave them out under AI apps.",
	},
	{
		Code: ClientNotRestarted, Fixes: []Fix{FixRestartApp},
		Message: "%s must restart to see its servers as they are now.",
		Next:    "Finish what you are typing first.",
	},
	{
		Code: TooManyTools, Fixes: []Fix{FixTakeOver},
		Message: "%s has more tools than it can use.",
		Next:    "Turn some off, on the Tools tab of a server that MCP Tray runs.",
	},

	// The entry.
	{
		Code:    EntryEmpty,
		Message: "The entry for %s has no command or address that its AI app can read.",
		Next:    "Compare it with the server's instructions. It needs the key command, or url.",
	},
	{
		Code: EntryInvalid, Fixes: []Fix{FixRepair},
		Message: "The entry for %s is not written as its AI app needs it.",
		Next:    "Correct it in the app's settings file.",
	},
	{
		Code: FolderSplit, Fixes: []Fix{FixRepair, FixCorrect, FixLetRun},
		Message: "A path that %s is given is cut in two at a space.",
		Next:    "Give the whole path as one argument, or use one with no space.",
	},
	{
		Code: PathRelative, Fixes: []Fix{FixCorrect},
		Message: "%s is given only a part of a file's path, and the AI app starts it in another folder.",
		Next:    "Give the file's full path.",
	},
	{
		Code: TransportWrong, Fixes: []Fix{FixRetype, FixLetRun},
		Message: "%s answers, but not by the kind of connection that its AI app uses for it.",
		Next:    "Give its entry the type that the server's instructions name.",
	},
	{
		Code: CopyMissing, Fixes: []Fix{FixConnect},
		Message: "The entry for %s points at a copy of MCP Tray that is not there.",
		Next:    "Connect it again.",
	},
	{
		Code: ServerMissing, Fixes: []Fix{FixDisconnect},
		Message: "The entry for %s belongs to a server that MCP Tray no longer has.",
		Next:    "Take the entry out.",
	},
	{
		Code: URLInDesktop, Fixes: []Fix{FixLetRun},
		Message: "Claude Desktop skips %s, because it has only an address.",
		Next:    "Let MCP Tray run it, as a bridge to that address.",
	},
	{
		Code: BridgeLacksNode, Fixes: []Fix{FixLetRun},
		Message: "%s goes through mcp-remote, which needs Node.js, and this computer has none.",
		Next:    "Let MCP Tray run it, as a bridge to that address.",
	},
	{
		Code: CommandNotSplit, Fixes: []Fix{FixLetRun},
		Message: "The entry for %s has a whole command line where only the program belongs.",
		Next:    letRun,
	},
	{
		Code: PlaceholderLeft, Fixes: []Fix{FixTakeToken, FixCorrect},
		Message: "The entry for %s still has sample text from its instructions.",
		Next:    "Put your own value in its place.",
	},
	{
		Code: TokenWhitespace, Fixes: []Fix{FixLetRun},
		Message: "The token of %s has a space or a line break at one end.",
		Next:    letRun,
	},
	{
		Code: TokenExposed, Fixes: []Fix{FixImport},
		Message: "The token of %s is stored in plain text.",
		Next:    "Import the server, which moves the token to your keychain.",
	},

	// The program.
	{
		Code: ProgramMissing, Fixes: []Fix{FixInstall, FixSwap, FixCorrect},
		Message: "The program for %s is not on this computer.",
		Next:    "Install it, or correct its path.",
	},
	{
		Code: GUIPath, Fixes: []Fix{FixLetRun},
		Message: "The program for %s is installed where the AI app does not look.",
		Many:    "The programs for %d servers are installed where AI apps do not look.",
		Next:    letRun,
	},
	{
		Code:    NotExecutable,
		Message: "The program for %s is there, but is not marked as one that may be run.",
		Next:    "Install it again as its instructions say, or run chmod +x on it.",
	},
	{
		Code:    WrongProcessor,
		Message: "The program for %s was made for another kind of computer.",
		Next:    "Get the download for this computer's system and processor.",
		Sign:    `(?i)exec format error|bad CPU type|cannot execute binary file|not a valid Win32 application|incompatible architecture`,
	},
	{
		Code: CmdShim, Fixes: []Fix{FixLetRun},
		Message: "%s starts with a batch file, which the AI app cannot run.",
		Next:    letRun,
		Sign:    `spawn EINVAL`,
	},
	{
		Code: SpaceInPath, Fixes: []Fix{FixLetRun},
		Message: "The path of %s is cut at a space on its way through cmd.",
		Next:    letRun,
		Sign:    `'[A-Za-z]:\\Program'`,
	},
	{
		Code: EnvStripped, Fixes: []Fix{FixLetRun},
		Message: "%s is not told where Windows keeps its folders.",
		Next:    letRun,
		Sign:    `\$\{APPDATA\}|unable to get 'ProgramData'`,
	},
	{
		Code: Orphans, Fixes: []Fix{FixEndOrphans},
		Message: "Copies of %s are still running, though the app that started them has gone.",
		Next:    "End them. A server that MCP Tray runs leaves none.",
	},

	// The start.
	{
		Code: RuntimeTooOld, Fixes: []Fix{FixInstall, FixProved, FixExperiment, FixLetRun},
		Message: "%s is started with a Node.js that is too old for it.",
		Next:    "Let MCP Tray run it with a newer one, or install that first.",
		Sign: `ReferenceError: (?:TransformStream|ReadableStream|File|fetch|performance) is not defined|Unexpected token '?(?:&&=|\|\|=|\?\?)|You must supply a command|` +
			`Using MCP server command: \S*[/\\]v(?:\d|1[0-7])\.\d+\.\d+[/\\]`,
	},
	{
		Code: NativeModule, Fixes: []Fix{FixProved, FixExperiment},
		Message: "A part of %s was built for another version of Node.js than the one that starts it.",
		Next:    "Install it again with this Node.js, or run npm rebuild in its folder.",
		Sign:    `NODE_MODULE_VERSION|compiled against a different Node\.js|Module did not self-register`,
	},
	{
		Code: NPMPermission, Fixes: []Fix{FixLetRun},
		Message: "%s cannot be fetched, because npm's cache belongs to another user.",
		Many:    "%d servers cannot be fetched, because npm's cache belongs to another user.",
		Next:    letRun,
		Sign:    `root-owned files|EACCES.*_cacache`,
	},
	{
		Code: PackageMalformed, Fixes: []Fix{FixCorrect},
		Message: "The entry for %s has something that cannot be a package's name.",
		Next:    "Copy the name again from the server's own instructions, with any @ in front.",
		Sign:    `(?m)^(?:npm error|npm ERR!|error:| *×) `,
		When:    func(e Evidence) bool { return e.Misnamed },
	},
	{
		Code: ProgramWrong, Fixes: []Fix{FixProved, FixExperiment},
		Message: "The package for %s has no program of the name that its entry starts.",
		Next:    "Compare the entry with the server's own instructions.",
		Sign:    `could not determine executable to run|is not provided by package`,
	},
	{
		Code: ProjectLacks, Fixes: []Fix{FixCorrect},
		Message: "uv is told to run a program that the project of %s does not have.",
		Naming:  "The entry for %s has uv run %s, which its project does not have.",
		Next:    "Give the name of the project's own program or script, or add the package to it with uv add.",
		Sign:    "Failed to spawn: `([^`]+)`",
	},
	{
		Code: PackageMissing, Fixes: []Fix{FixInstall, FixCorrect},
		Message: "The package for %s does not exist.",
		Next:    "Check its name against the server's own instructions.",
		Sign:    `code E404|is not in this registry|code ETARGET|not found in the package registry`,
	},
	{
		Code: CertificateUntrusted, Fixes: []Fix{FixLetRun},
		Message: "%s does not trust your network's certificate.",
		Many:    "%d servers do not trust your network's certificate.",
		Next:    "Let MCP Tray run it with the system's certificates. If that is not enough, ask IT.", InUse: true,
		Sign: `UNABLE_TO_GET_ISSUER_CERT|SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF|certificate signed by unknown authority|CERTIFICATE_VERIFY_FAILED`,
	},
	{
		Code: DownloadBlocked, Fixes: []Fix{FixMirror},
		Message: "The package for %s cannot be downloaded.",
		Many:    "The packages for %d servers cannot be downloaded.",
		Next:    "Check the connection. In mainland China, use a mirror.",
		Sign:    `npm (?:error|ERR!) code (?:ETIMEDOUT|ECONN|ENOTFOUND|EAI_AGAIN|CERT_HAS_EXPIRED)`,
	},
	{
		Code: CacheCorrupt, Fixes: []Fix{FixProved, FixLetRun},
		Message: "The copy of %s that npx keeps is damaged.",
		Next:    "Let MCP Tray install it afresh.",
		Sign:    `(?s:npm (?:error|ERR!) code ENOTEMPTY.{0,400}_npx)`,
	},
	{
		Code: UpdateBrokeIt, Fixes: []Fix{FixProved, FixGoBack, FixOldMCP, FixExperiment},
		Message: "%s stopped working after an update.",
		Next:    "Go back to the version that worked.",
	},
	{
		Code:    UpdateBrokeIt,
		Message: "%s does not fit the version of its library, mcp, that it has.",
		Next:    "Most such servers need version 1, as mcp<2 gives. If it has that already, it needs a newer one.",
		Sign:    oldMCP,
	},
	{
		Code: ModuleMissing, Fixes: []Fix{FixProved, FixExperiment},
		Message: "%s is started with a Python that lacks its packages.",
		Naming:  "%s is started with a Python that lacks %s.",
		Next:    "Start it as its instructions say, usually with uvx or uv run.",
		Sign:    `(?:ModuleNotFoundError)?: No module named '?([\w.]+)|ModuleNotFoundError`,
	},
	{
		Code: NodeModuleMissing, Fixes: []Fix{FixExperiment},
		Message: "%s cannot find a file or a package that it loads.",
		Next:    "Install it again as its instructions say.",
		Sign:    `Cannot find (?:module|package) '([^']+)'`,
	},
	{
		Code: HelperMissing, Fixes: []Fix{FixExperiment, FixLetRun},
		Message: "%s starts another program, and cannot find it.",
		Naming:  "%s starts the program %s, and cannot find it.",
		Next:    "Install that program. If it is there already, let MCP Tray run the server as a terminal would.",
		Sign: `(?m)\b(?:ba|z)?sh: (?:(?:line )?\d+: )?(?:exec: )?([\w.-]+): (?:command )?not found|env: \W?([\w.-]+)\W?: No such file|` +
			`Error: spawn ([\w.-]+) ENOENT|'([\w.-]+)' is not recognized as|` +
			`(?s:subprocess\.py.*No such file or directory: '([\w-]+)')`,
	},
	{
		Code: PythonEncoding, Fixes: []Fix{FixUTF8, FixLetRun},
		Message: "%s fails on letters beyond its code page.",
		Next:    letRun, InUse: true,
		Sign: `Unicode(?:En|De)codeError: '(?:charmap|gbk|ascii|cp\d+)'`,
	},
	{
		Code: DockerNotRunning, Fixes: []Fix{FixStartDocker},
		Message: "%s needs Docker, which is not running.",
		Many:    "%d servers need Docker, which is not running.",
		Next:    "Start Docker Desktop.",
		Sign:    `Cannot connect to the Docker daemon|dockerDesktopLinuxEngine|failed to connect to the docker API`,
	},
	{
		Code:    PortInUse,
		Message: "%s needs a port that another program has.",
		Next:    "Quit that program, or give the server another port.",
		Sign:    `EADDRINUSE|(?i:address already in use|port \d+ is already in use)`,
	},
	{
		Code:    MacPrivacy,
		Message: "macOS keeps %s out of a protected folder.",
		Next:    "Allow it under Privacy & Security, or use a folder outside Desktop, Documents and Downloads.", InUse: true,
		Link: "x-apple.systempreferences:com.apple.preference.security?Privacy_FilesAndFolders",
		Sign: `(?:EPERM|Operation not permitted).*/Users/[^/]+/(?:Desktop|Documents|Downloads|Library/CloudStorage)`,
	},
	{
		Code: FolderUnwritable, Fixes: []Fix{FixOwnFolder, FixLetRun},
		Message: "%s is started in a folder where it cannot write.",
		Next:    letRun, InUse: true,
		Sign: `Read-only file system|EROFS|(?:EACCES|Permission denied).*'(?:[^/'\\:]+|/[^/']+)'|(?i:(?:EPERM|denied).*\\Windows\\system32)`,
	},
	{
		Code: FolderWrong, Fixes: []Fix{FixCorrect},
		Message: "A folder or file that %s was given is not there.",
		Next:    "Choose one that exists, or plug in its disk.",
		Sign:    `Error accessing directory|None of the specified directories are accessible`,
	},
	{
		Code: TokenMissing, Fixes: []Fix{FixToken},
		Message: "%s needs a token, and was not given one.",
		Naming:  "%s needs %s, and was not given it.",
		Next:    "Add it in MCP Tray.", InUse: true,
		Sign: `\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b["']?(?: or [A-Z0-9_]+)*(?i: env(?:ironment)? var(?:iable)?)?(?i: is)? (?i:required|not set|missing|must be set)|KeyError: '([A-Z]+_[A-Z0-9_]+)'|No API key provided|missing authorization header`,
	},

	// The handshake and the tool list.
	{
		Code:    SignInNeeded,
		Message: "%s needs you to sign in.",
		Next:    "Open MCP Tray, and press Sign in.",
	},
	{
		Code:    SignInAppNeeded,
		Message: "%s lets you sign in only through an app that you make there first.",
		Next:    "Make one in its developer settings, and give MCP Tray its client ID.",
	},
	{
		Code:    SignInFailed,
		Message: "The sign-in to %s did not work.",
		Next:    "Try again. If it keeps happening, the details may help.",
	},
	{
		Code:    SignInRefused,
		Message: "The service behind %s lets only apps that it has approved sign in.",
		Sign:    `"Forbidden" is not valid JSON|Registration rejected \(HTTP 403\)`,
		Next:    "Add its address in the AI app's own settings. For Figma, use MCP Tray's own server, which takes a token.",
	},
	{
		Code:    SignInStuck,
		Message: "%s is waiting for a sign-in in your browser.",
		Next:    "Finish it there, or add its address in the AI app's own settings.",
		Sign:    `wait-for-auth|Found invalid lockfile|Please authorize this client`,
	},
	{
		Code:    CompanionClosed,
		Message: "%s needs another app on this computer, which is closed.",
		Next:    "Open that app, and turn on its server or plugin.", InUse: true,
		Sign: `ECONNREFUSED (?:127\.0\.0\.1|::1|localhost):\d{3,5}`,
	},
	{
		Code: HTTPMode, Fixes: []Fix{FixStdio},
		Message: "%s waits for web requests, and never answers the AI app.",
		Next:    "Start it with its option for stdio, usually --stdio.",
		Sign:    `(?i)(?:listening|running) (?:on|at):? (?:port \d+|https?://)`,
	},
	{
		Code:    StartSlow,
		Message: "%s is slow to start. It may still work.",
		Next:    "The window, or doctor --wait, gives its result within a minute.",
	},
	{
		Code: StartTimeout, Fixes: []Fix{FixLetRun},
		Message: "%s does not start in the time that AI apps allow.",
		Next:    "Let MCP Tray install it beforehand. If it has, look at its logs.",
	},
	{
		Code: HandshakeRefused, Fixes: []Fix{FixExperiment},
		Message: "%s starts, but fails at the way in which its AI app greets it.",
		Next:    "Try another version of it, or send its maker a report.",
	},
	{
		Code:    NoTools,
		Message: "%s starts, but offers nothing for an AI app to use.",
		Next:    "See in its instructions what turns its tools on.",
	},
	{
		Code:    SessionLost,
		Message: "%s has restarted, and its AI app still uses the connection from before.",
		Next:    "Switch it off and on in that app, or restart the app.", InUse: true,
		Sign: `POSTing to endpoint.*(?:No valid session ID|Session not found)`,
	},
	{
		Code: StdoutNoise, Fixes: []Fix{FixLetRun},
		Message: "%s prints text where the AI app expects only messages.",
		Next:    letRun,
	},
	{
		Code: SchemaRejected, Fixes: []Fix{FixLetRun},
		Message: "A tool of %s can make every chat fail.",
		Next:    "Let MCP Tray run it, which mends or hides that tool.",
	},
	{
		Code: NameRejected, Fixes: []Fix{FixLetRun},
		Message: "A tool of %s has a name that the AI app refuses.",
		Next:    "Let MCP Tray run it, which renames that tool.",
	},

	// The token, the service and the network.
	{
		Code: CookieLogin, Fixes: []Fix{FixToken},
		Message: "The sign-in cookie of %s is stale or incomplete.",
		Next:    "Sign in again, and copy the whole cookie.", InUse: true,
		Sign: `(?i)(?:status|HTTP)\D{0,12}\b418\b|'418 `,
	},
	{
		Code: TokenScope, Fixes: []Fix{FixToken},
		Message: "The token of %s lacks a permission.",
		Next:    newToken, InUse: true,
		Sign: `Invalid scope|Resource not accessible by personal access token|missing_scope`,
	},
	{
		Code: TokenRejected, Fixes: []Fix{FixToken},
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
		Next:    "Try again later. Figma allows about 6 reads a month in a free team.", InUse: true,
		Sign: `(?i)(?:status|HTTP)\D{0,12}\b429\b|Too Many Requests|rate limit exceeded`,
	},
	{
		Code: ResultTooLarge, Fixes: []Fix{FixSwap, FixLetRun},
		Message: "%s gave an answer that is too large for a chat.",
		Next:    "Ask for less at once, such as one frame. When MCP Tray runs it, the AI is told to.", InUse: true,
		Sign: `exceeds maximum length of 1048576|Tool result is too large`,
	},
	{
		Code: BrowserUnavailable, Fixes: []Fix{FixIsolated},
		Message: "%s has no browser to use.",
		Next:    "Install Google Chrome, and start the server with --isolated.",
		Link:    "https://www.google.com/chrome/", InUse: true,
		Sign: `Chromium distribution '\w+' is not found|Browser is already in use`,
	},
	{
		Code:    BrowserUnavailable,
		Message: "%s has no browser to use.",
		Next:    "Have it downloaded as its instructions say, usually with npx playwright install chromium.", InUse: true,
		Sign: `Executable doesn't exist at`,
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
		Code:    Offline,
		Message: "%s cannot reach its service.",
		Many:    "%d servers cannot reach their services.",
		Next:    "Check the internet connection.", InUse: true,
		Sign: unreachable,
	},

	// What an experiment has shown.
	{
		Code:    OwnData,
		Message: "%s starts with an empty home folder, so something that it keeps or reads in your folders stops it.",
		Next:    "See in its instructions where it keeps its settings, and move those aside.",
	},
	{
		Code: LinkConfuses, Fixes: []Fix{FixProved},
		Message: "%s does not start through a link, as npx starts it, and does by its real path.",
		Next:    "Let MCP Tray start it that way.",
	},
	{
		Code: CopyDamaged, Fixes: []Fix{FixProved},
		Message: "%s works when it is installed afresh.",
		Next:    "Let MCP Tray do that.",
	},
	{
		Code: RuntimeWrong, Fixes: []Fix{FixProved},
		Message: "%s works with another Node.js or Python than the one that starts it.",
		Next:    "Start it with that one.",
	},
	{
		Code: DependencyMissing, Fixes: []Fix{FixProved},
		Message: "The maker of %s left out a package that it needs.",
		Next:    "Let MCP Tray install it with that package.",
	},
	{
		Code:    PackageBroken,
		Message: "%s lacks a part even when it is installed afresh, so its package was published that way.",
		Next:    report,
	},

	// What is left.
	{
		Code: AppSawStop, Fixes: []Fix{FixLetRun},
		Message: "%s stopped when its AI app last ran it.",
		Next:    "Restart that app. If it happens again, send the server's maker a report.",
	},
	{
		Code: SilentExit, Fixes: []Fix{FixExperiment},
		Message: "%s ends as soon as it starts, and says nothing.",
		Next:    report,
	},
	{
		Code: Unknown, Fixes: []Fix{FixExperiment},
		Message: "%s does not start, and the cause is unknown.",
		Next:    report,
	},

	// Our own installation of a package or a runtime. npm's codes, unlike its sentences, do not change.
	{
		Code: PackageMissing, Installing: true,
		Message: "npm has no package %s, or lacks one that it needs.",
		Next:    "Check the name against the server's own instructions.",
		Sign:    `code E404`,
	},
	{
		Code: PackageMissing, Installing: true,
		Message: "npm does not have that version of %s.",
		Next:    "Take the version off its name, to get the latest.",
		Sign:    `code ETARGET|code ENOVERSIONS`,
	},
	{
		Code: PackageMissing, Installing: true,
		Message: "PyPI has no package %s, or lacks one that it needs.",
		Next:    "Check the name against the server's own instructions.",
		Sign:    `not\s+found\s+in\s+the\s+package\s+registry`,
	},
	{
		Code: PackageMissing, Installing: true,
		Message: "PyPI has no version of %s that fits what was asked for.",
		Next:    "Take the version off its name, to get the latest. If it has none, its maker can help with the details.",
		Sign:    `No solution found`,
	},
	{
		Code: InstallFailed, Installing: true,
		Message: "The download of %s is not the one that its makers published, so it was thrown away.",
		Next:    "A company filter or a Wi-Fi sign-in page may be in the way. Try another network, or ask IT.",
		Sign:    `Hash mismatch|code EINTEGRITY`,
	},
	{
		Code: DownloadBlocked, Installing: true,
		Message: "%s cannot be downloaded, because this computer's proxy does not answer.",
		Next:    "Check your proxy or VPN, then try again.",
		Sign:    `proxy does not answer|tunnel error`,
	},
	{
		Code: DownloadBlocked, Installing: true,
		Message: "The download of %s was refused.",
		Next:    "If it is a private package, sign in with npm login. On a company network, ask IT.",
		Sign:    `code E401|code E403`,
	},
	{
		Code: CertificateUntrusted, Installing: true,
		Message: "%s cannot be downloaded, because the site's certificate is not trusted.",
		Next:    "A company filter may be in the way. Try another network, or ask IT.",
		Sign:    `CERT|UNABLE_TO_VERIFY|invalid peer certificate|does not trust the certificate`,
	},
	{
		Code: DownloadBlocked, Installing: true,
		Message: "%s cannot be downloaded.",
		Next:    "Check the internet connection, then try again. In mainland China, turn on the mirrors under Settings.",
		Sign:    `ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|ENETUNREACH|ESOCKETTIMEDOUT|download failed|Failed to (?:fetch|download) ?:?\s+.?http|error sending request`,
	},
	{
		Code: InstallFailed, Installing: true,
		Message: "The disk is too full for %s.",
		Next:    "Free some space, then try again.",
		Sign:    `ENOSPC|No space left on device|not enough space on the disk`,
	},
	{
		Code: InstallFailed, Installing: true,
		Message: "%s could not be installed.",
		Next:    "The details may say why. Its maker can help with them.",
		Sign:    `^`,
	},
}
