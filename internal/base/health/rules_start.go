package health

// oldMCP shows that a Python server was written for another version of the SDK.
const oldMCP = `No module named 'mcp\.|cannot import name '\w+' from 'mcp[.']|'Server' object has no attribute`

// startRules are about what stops a server before its handshake.
var startRules = []Rule{
	{
		Code: RuntimeTooOld, Fixes: []Fix{FixInstall, FixProved, FixExperiment, FixLetRun},
		Message: "%s is started with a Node.js that is too old for it.",
		Next:    "Let MCP Tray run it with a newer one, or install that first.",
		Sign: `ReferenceError: (?:TransformStream|ReadableStream|File|fetch|performance) is not defined|` +
			`Unexpected token '?(?:&&=|\|\|=|\?\?)|You must supply a command|Install for \[.*\] failed with code|` +
			`Using MCP server command: \S*[/\\]v(?:\d|1[0-7])\.\d+\.\d+[/\\]`,
	},
	{
		Code: RuntimeVersion, Fixes: experiments, Quotes: true,
		Message: "%s needs another version of Node.js, Python, Java or .NET than the one that starts it.",
		Next:    "Start it with the version that its instructions name. With uvx, --python and a version go before the package.",
		Sign: either(`UnsupportedClassVersionError|You must install (?:or update )?\.NET|Unable to locate a Java Runtime`,
			`No instances of MSBuild|No \.NET SDKs were found|compatible \.NET SDK was not found|hostfxr.{0,40}not (?:be )?found`,
			`No module named '(?:tomllib|distutils|imp|cgi|audioop|imghdr|pipes)'|Cannot find module 'node:`,
			`does\s+not\s+satisfy\s+Python|requires?\s+Python\s*>=`,
			`No interpreter found for|Python requirement|newer than PyO3's maximum`,
			`(?:wheels?\s+with\s+(?:a\s+matching|the\s+following))\s+Python`),
	},
	{
		Code: NativeModule, Fixes: []Fix{FixProved, FixExperiment}, InUse: true,
		Message: "A part of %s was built for another version of Node.js than the one that starts it.",
		Next:    "Install it again with this Node.js, or run npm rebuild in its folder.",
		Sign: `NODE_MODULE_VERSION|compiled against a different Node\.js|Module did not self-register|` +
			`Could not locate the bindings file`,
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
		Message: "The set-up of %s has something that cannot be a package's name.",
		Next:    "Copy the name again from the server's own instructions, letter for letter.",
		Sign:    `(?m)^(?:npm error|npm ERR!|error:| *×) `,
		When:    func(e Evidence) bool { return e.Misnamed },
	},
	{
		Code: ProgramWrong, Fixes: []Fix{FixProved, FixExperiment}, Quotes: true,
		Message: "The package for %s has no program of the name that its set-up starts.",
		Next:    "Compare its set-up with the server's own instructions.",
		Sign:    `is not provided by package`,
	},
	{
		Code: ProgramWrong, Fixes: []Fix{FixProved, FixExperiment},
		Message: "The package for %s does not say which program to start, or has none.",
		Next:    "Check its name against the server's instructions. If that is right, its maker has published it wrongly.",
		Sign:    `could not determine executable to run|does not provide any executables`,
	},
	{
		Code: ProjectLacks, Fixes: []Fix{FixCorrect},
		Message: "uv is told to run a program that the project of %s does not have.",
		Naming:  "The set-up of %s has uv run %s, which its project does not have.",
		Next:    "Give the name of the project's own program or script, or add the package to it with uv add.",
		Sign:    "Failed to spawn: `([^`]+)`",
	},
	{
		Code:    RunnerVerb,
		Message: "The set-up of %s has a stray word where the package's name belongs.",
		Naming:  "The set-up of %s has the word %s where the package's name belongs.",
		Next:    "Take that word out. npx and uvx install and run a package by themselves.",
	},
	{
		Code:    KeptOffline,
		Message: "%s is told to stay offline, and its package has not been downloaded yet.",
		Next:    "Take --offline, or the variable for it, out of its set-up for one start.",
		Sign:    `because\s+the\s+network\s+was\s+disabled|code ENOTCACHED`,
	},
	{
		Code: VersionMissing, Fixes: []Fix{FixProved, FixExperiment}, Quotes: true,
		Message: "The registry does not have the version that %s, or one of its libraries, asks for.",
		Next:    "Check the version in its set-up, or use the latest. A mirror may lack one that npm or PyPI itself has.",
		Sign:    `No matching version found|code ETARGET|there\s+is\s+no\s+version\s+of`,
	},
	{
		Code: PackageMissing, Fixes: []Fix{FixInstall, FixCorrect},
		Message: "The package for %s does not exist.",
		Naming:  "%s is to come from the package %s, or one that this needs, which does not exist.",
		Next:    "Check its name against the server's own instructions, and whether they start it with npx or with uvx.",
		Sign:    `code E404|is not in this registry|not\s+found\s+in\s+the\s+package\s+registry`,
	},
	{
		Code: BuildFailed, Quotes: true,
		Message: "A part of %s has to be compiled on this computer, and that fails.",
		Next:    "Use the version of Python or Node.js that its instructions name, or install a compiler's build tools.",
		Sign:    `× Failed to build|Failed building wheel|gyp ERR!|Microsoft Visual C\+\+ [\d.]+ or greater`,
	},
	{
		Code: DependencyConflict, Quotes: true, Blame: BlameServer,
		Message: "%s asks for versions of its libraries that cannot be installed.",
		Next:    makersJob,
		Sign:    `No solution found when resolving|code ERESOLVE|ResolutionImpossible|code EUNSUPPORTEDPROTOCOL`,
	},
	{
		Code: CertificateInvalid, Quotes: true,
		Message: "The certificate of the service behind %s has run out, or is for another name.",
		Next:    "Check the name in its address, and this computer's date. If both are right, tell whoever runs that service.",
		Sign:    `CERTIFICATE_VERIFY_FAILED.*(?:has expired|mismatch)|ERR_TLS_CERT_ALTNAME_INVALID`, InUse: true,
	},
	{
		Code:    CertificateOwn,
		Message: "%s, or its service, has a certificate of its own making, which is not trusted.",
		Next: "Have this computer trust that certificate, or give the server its file as NODE_EXTRA_CA_CERTS or SSL_CERT_FILE. " +
			"An app on this computer may also have an http address.",
		Sign: `DEPTH_ZERO_SELF_SIGNED_CERT|(?m:self.signed certificate(?:$|[^ ]| [^i]))`, InUse: true,
	},
	{
		Code: CertificateUntrusted, Fixes: []Fix{FixLetRun},
		Message: "%s does not trust your network's certificate.",
		Many:    "%d servers do not trust your network's certificate.",
		Next:    "Let MCP Tray run it with the system's certificates. If that is not enough, ask IT.", InUse: true,
		Sign: either(`UNABLE_TO_GET_ISSUER_CERT|SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF|CERTIFICATE_VERIFY_FAILED`,
			`certificate signed by unknown authority|invalid peer certificate|PKIX path building|self.signed certificate`,
			`unable to (?:get local issuer|verify the first) certificate`),
	},
	{
		Code: DownloadBlocked, Fixes: []Fix{FixMirror},
		Message: "The package for %s cannot be downloaded.",
		Many:    "The packages for %d servers cannot be downloaded.",
		Next:    "Check the connection. In mainland China, use a mirror.",
		Sign: either(`npm (?:error|ERR!) code (?:ETIMEDOUT|ECONN|ENOTFOUND|EAI_AGAIN|CERT_HAS_EXPIRED)`,
			`(?:error:|×|▶) Failed to (?:fetch:|download) .|error: Request failed after \d+ retries`),
	},
	{
		Code:    DownloadBlocked,
		Message: "The registry refuses to hand out the package for %s.",
		Next:    "Check the registry and the token in your .npmrc, or sign in with npm login.",
		Sign:    `npm (?:error|ERR!) code E40[13]`,
	},
	{
		Code: CacheCorrupt, Fixes: []Fix{FixProved, FixLetRun},
		Message: "The copy of %s that npx keeps is damaged.",
		Next:    "Let MCP Tray install it afresh.",
		Sign:    `(?s:npm (?:error|ERR!) code (?:ENOTEMPTY|ENOENT|EJSONPARSE).{0,400}_npx)|code ECOMPROMISED`,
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
		Code: TimeZoneUnknown, Quotes: true,
		Message: "%s does not know the time zone that this computer, or its set-up, gives it.",
		Next:    "Give it a name such as Europe/Paris, with its option for that (often --local-timezone) or as TZ under env.",
		Sign:    `ZoneInfoNotFoundError|No time zone found|UnknownTimeZoneError`,
	},
	{
		Code: ExtraMissing, Quotes: true,
		Message: "%s needs an optional part of its package, which its set-up does not ask for.",
		Naming:  "%s needs its package as %s, with the optional part in brackets.",
		Next:    "Write the package's name that way in its set-up: with uvx, after --from. Or install it so in its Python.",
		Sign:    `\b(?:install|uv add)\b.{0,30}?([A-Za-z][\w.-]*\[[a-z][\w,-]*\])`,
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
		Naming:  "%s cannot find %s, which it loads.",
		Next:    "Install it again as its instructions say. In a folder of its code, that is npm install.",
		Sign:    `Cannot find (?:module|package) '([^']+)'`,
	},
	{
		Code: HelperMissing, Fixes: []Fix{FixExperiment, FixLetRun}, Quotes: true,
		Message: "%s starts another program, and cannot find it.",
		Naming:  "%s starts the program %s, and cannot find it.",
		Next:    "Install that program. If it is there already, let MCP Tray run the server as a terminal would.",
		Sign: `(?m)\b(?:ba|z)?sh: (?:(?:line )?\d+: )?(?:exec: )?([\w.-]+): (?:command )?not found|` +
			`env: \W?([\w.-]+)\W?: No such file|Failed to spawn process: No such file|` +
			`Error: spawn ([\w.-]+) ENOENT|'([\w.-]+)' is not recognized as|` +
			`(?s:subprocess\.py.*No such file or directory: '([\w-]+)')`,
	},
	{
		Code: PythonEncoding, Fixes: []Fix{FixUTF8, FixLetRun},
		Message: "%s fails on letters beyond its code page.",
		Next:    letRun, InUse: true,
		Sign: `'(?:charmap|gbk|ascii|cp\d+)' codec can't`,
	},
	{
		Code:    PortInUse,
		Message: "%s needs a port that another program has.",
		Naming:  "%s needs port %s, which another program has.",
		Next:    "Quit that program, or give the server another port.",
		Sign: `EADDRINUSE|(?i:address already in use|port \d+ is (?:already )?(?:in use|busy|occupied)|` +
			`port is already allocated|no (?:available|free) ports?\b|Only one usage of each socket)`,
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
		Sign: `Read-only file system|EROFS|(?:EACCES|Permission denied).*'(?:[^/'\\:]+|/[^/']+)'|(?i:(?:EPERM|` +
			`denied).*\\Windows\\system32)|` +
			`ENOENT.* mkdir '/[^/']+'`,
	},
	{
		Code: FolderWrong, Fixes: []Fix{FixCorrect},
		Message: "A folder or file that %s was given is not there.",
		Naming:  "%s is given %s, which is not there.",
		Next:    "Choose one that exists, or plug in its disk.",
		Sign:    `Error accessing directory|None of the specified directories are accessible`,
	},
	{
		Code: TokenMissing, Fixes: []Fix{FixToken}, Quotes: true,
		Message: "%s needs a token, and was not given one.",
		Naming:  "%s needs %s, and was not given it.",
		Next:    "Add it in MCP Tray.", InUse: true,
		Sign: `\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b["']?(?: or [A-Z0-9_]+)*(?i: env(?:ironment)? var(?:iable)?)?(?i: is)? (?i:required|not set|missing|must be set)|` +
			`KeyError: '([A-Z]+_[A-Z0-9_]+)'|No API key provided(?:.*?\b([A-Z]+_[A-Z0-9_]+))?|missing authorization header`,
	},
}
