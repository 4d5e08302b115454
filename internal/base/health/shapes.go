package health

// Parts of patterns, each with one group.
const (
	aVariable = `\b([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)\b`
	anOption  = `[ :'"\x60]+(-{0,2}[\w./@][\w./@-]*)`
	aPath     = `['"\x60]([^'"\x60\n]+)['"\x60]`
	aHost     = `([\w-]+(?:\.[\w-]+)*:\d{2,5})`
	localHost = `(?:127\.0\.0\.1|\[?::1\]?|localhost|0\.0\.0\.0)`
)

// shapes are tried in order, the narrower first.
var shapes = []shape{
	{RuntimeVersion, []string{
		`(?i)(?:requires?|needs?|only supports?) (?:at least )?(?:a newer |version \S+ of )?(?:node(?:\.?js)?|python|java)\b`,
		`(?i)\b(?:node(?:\.?js)?|python|java) (?:version )?[v>=]*\d[\d.x+]*(?: or \w+)? (?:is )?(?:required|not supported)`,
		`(?i)unsupported (?:node|python|java)|requires a different Python`,
		`cannot import name '\w+' from '(?:typing|enum|datetime|collections|asyncio|itertools|ast)'`,
		`unsupported operand type\(s\) for \|: '|'type' object is not subscriptable|match \S+:\s+\^+\s+SyntaxError`,
	}},
	{RuntimeTooOld, []string{
		`Unexpected (?:token|identifier) '(?:with|assert|\.|\?)'|Invalid regular expression flags|ERR_UNKNOWN_BUILTIN_MODULE`,
		`module '(?:node:[\w/]+|util|fs)' does not provide an export|ReferenceError: (?:crypto|Blob|WebSocket|Headers|` +
			`Request|Response|FormData|AbortController|structuredClone|CustomEvent|navigator) is not defined`,
		`\b(?:toSorted|toReversed|findLast|withResolvers|groupBy|hasOwn|replaceAll|styleText|parseArgs)\)? is not a function`,
	}},
	{ModuleFormat, []string{
		`ERR_REQUIRE_ESM|ERR_REQUIRE_ASYNC_MODULE|ERR_UNSUPPORTED_DIR_IMPORT|Cannot use import statement outside`,
		`is not defined in ES module scope|Dynamic require of|Unexpected token 'export'|is a CommonJS module`,
		`ERR_UNSUPPORTED_ESM_URL_SCHEME|ERR_IMPORT_(?:ASSERTION|ATTRIBUTE)`,
	}},
	{StartedWrongly, []string{
		`ERR_UNKNOWN_FILE_EXTENSION|ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING|attempted relative import`,
		`can't find '__main__' module|is a package and cannot be directly executed|no main manifest attribute`,
		`Could not find or load main class|Missing script:|No server object found|No .pyproject\.toml. found`,
	}},
	{VersionsDiffer, []string{
		`(?i)Unknown command type|Communication error with .*has no attribute|version mismatch|wire version`,
		`(?i)\b(?:plugin|add-?on|extension|API version)\b.{0,40}\b(?:outdated|out of date|too old|incompatible)`,
		`(?i)compatible-with=\d|(?:unsupported|incompatible) (?:API|server|client|database) version|client version .{0,20}too`,
		`(?i)do not support this unknown product|(?:server|database|cluster) version .{0,30}(?:not supported|too old)`,
	}},
	{LibraryMismatch, []string{
		`module '([^'./][^']*)' does not provide an export|cannot import name '\w+' from '([\w.]+)'`,
		`\b([A-Z]\w+)(?:\.\w+)?\(\) (?:got an unexpected keyword argument|no longer accepts)`,
		`ERR_PACKAGE_PATH_NOT_EXPORTED|module '([\w.]+)' has no attribute|unexpected keyword argument|no longer accepts`,
		`NoSuchMethodError|NoClassDefFoundError|MissingMethodException|PydanticUserError|PydanticImportError`,
		`cannot specify both default|binary incompatibility|issubclass\(\) arg 1 must be a class|PydanticSchemaGenerationError`,
		`(?:Import|Type|Attribute|Runtime)Error.*has been (?:removed|moved to)`,
	}},
	{CodeFault, []string{
		`\b(?:NameError|UnboundLocalError|IndentationError|TabError|ReferenceError): `,
		`SyntaxError: (?:invalid|unterminated|expected|f-string|Identifier|missing|Invalid or unexpected|` +
			`Unexpected end of input)`,
		`nil pointer dereference|index out of range \[|Already running asyncio|cannot be called from a running event loop`,
		`does not provide an export|(?i:tool \S+ is already registered)|Maximum call stack size|RecursionError`,
		`is not JSON serializable|serialize a BigInt|circular structure|'coroutine' object|missing \d+ required positional`,
		`takes \d+ positional arguments? but|from partially initialized module`,
	}},
	{ProtocolVersion, []string{`(?i)(?:unsupported|invalid|unknown) (?:MCP )?protocol[ _]?version`}},
	{NeedsTerminal, []string{
		`EOF when reading a line|Raw mode is not supported|setRawMode is not a function|/dev/tty`,
		`(?i)\bnot a (?:tty|terminal)|inappropriate ioctl|requires? (?:an interactive|a tty|a terminal)`,
		`Cannot read keys when|console input has been redirected|(?i:please enter (?:your|the) .{1,60}: )`,
	}},

	// Its arguments, in the words of argparse, click, commander, yargs, flag, cobra, clap and picocli.
	{ArgumentUnknown, []string{
		`(?i)(?:unrecogni[sz]ed|unknown|unexpected|no such|bad|illegal|unmatched) (?:shorthand |extra )?` +
			`(?:argument|option|flag|(?:sub)?command)s?(?: \(|` + anOption + `)`,
		`flag provided but not defined` + anOption + `|too many arguments|Found argument '([^']+)' which wasn't expected`,
		`no commands defined in the "([\w-]+)" namespace|Command "([\w:-]+)" is not defined`,
	}},
	{ValueWrong, []string{
		`argument ([\w/-]+): invalid|(?i:invalid value) for '?([\w-]+)|invalid (?:value|` +
			`argument) .{1,80} for (?:flag )?['"]?([\w-]+)`,
		`option '([\w-]+)[^']*' argument .* is invalid`,
	}},
	{ArgumentMissing, []string{
		`arguments (?:are required|were not provided):\s+([\w<>/-]+)|argument ([\w/-]+): expected|[Mm]issing command`,
		`(?i)missing (?:required )?(?:argument|option|parameter)s?` + anOption,
		`(?i)required (?:option|flag\(s\)|flag)` + anOption + `|flag needs an argument` + anOption,
		`(?i)(?:provide|specify|pass|missing|requires?|need|must|when)\b.{0,60}?[ '"\x60(](--[a-z][\w-]+)`,
		`(?i)(--[a-z][\w-]+).{0,40} (?:is required|must be (?:provided|specified|set|given))`,
		`(?i)as (?:an? |the first )?(?:command[- ]line )?argument|Not enough non-option arguments|requires at least \d+ arg`,
	}},

	// Its variables and its own settings.
	{TokenMissing, []string{
		`(?i:missing|requires?|required|(?:please|must|need to) (?:set|provide|specify|define|export)|\bset\b|must be provided|` +
			`缺少|请设置|必须设置|未设置|未找到)[^\n]{0,60}?` + aVariable,
		aVariable + `[^\n]{0,70}?(?i:\b(?:required|missing|undefined|empty|unset|NotPresent)\b|` +
			`not (?:been )?(?:set|defined|provided|configured|found|specified)|must be (?:set|provided|defined|` +
			`specified)|未设置|未配置)`,
		`(?i:(?:missing|required|not set)[^\n]{0,60}:)[ \t]*\n\W*` + aVariable,
		`\b[Nn]o ` + aVariable + `|Could not resolve placeholder '([\w.]+)'|KeyError: '([A-Z][A-Z0-9_]+)'`,
		`"path": \[\s+"([A-Z][A-Z0-9_]+)"\s+\],\s+"message": "(?:Required|[^"]*received undefined)`,
		`(?i)(?:api[ _-]?key|token)(?: is| was)? (?:required|missing|not (?:set|provided|found|configured))`,
		`(?i)(?:missing|\bno) (?:\w+ ){0,2}(?:api[ _-]?key|token)\b|environment variable not found`,
	}},
	{SettingAbsent, []string{
		`(?m)^([\w.]+)\s+Field required`,
		`(?i)must specify a (region)|(region) is missing|environment variables?(?: are| is)? (?:missing|not set|required)`,
		`(?i)missing (?:required )?(?:environment variables?|config(?:uration)?\b|settings?\b)|no configuration (?:has|was)`,
		`(?i)missing (?:\w+ ){0,2}credentials|credentials (?:are )?(?:missing|required|not (?:set|provided|configured))`,
	}},
	{TokenGarbled, []string{
		`convert argument to a ByteString|(?i:(?:invalid|illegal) (?:character in )?header (?:field )?(?:value|content))`,
		`is an invalid header value|'latin-1' codec can't encode`,
	}},
	{ValueWrong, []string{
		`(?m)^([\w.]+)\s+(?:Input should be|Value error|Extra inputs are not)|error parsing value for field "(\w+)"`,
		`(?i:invalid|unsupported|unknown|malformed|(?:failed to|cannot|could not) parse)[^\n]{0,30}?` + aVariable,
		aVariable + `[^\n]{0,40}?(?i:(?:must|should) (?:only |not )?(?:be|start|end|contain)|is (?:invalid|not (?:a )?valid))`,
		`Invalid URL|ERR_INVALID_URL|invalid literal for int|could not convert string|NumberFormatException|Unknown level`,
		`Failed to parse URL|Only absolute URLs|missing an 'http://'|No scheme supplied|unsupported protocol scheme`,
		`(?i)invalid (?:connection string|port|dsn|uri|scheme|time ?zone|log[ _]level)|Could not parse .{0,20}URL`,
		`Invalid (?:option: expected one of|enum value)|(?i)unsupported (?:database|transport|provider|region|mode|auth\w*)\b`,
	}},
	{OwnSettingsBroken, []string{
		`TOMLDecodeError|YAMLException|yaml\.\w+\.\w+Error|yaml: line \d`,
		`(?i)(?:pars(?:e|ing)|invalid|malformed|corrupt\w*).{0,30}\b(?:config(?:uration)?|settings) file|(?:parse|` +
			`parsing) config`,
		`database disk image is malformed|file is not a database`,
	}},

	// Its files and programs.
	{DriverMissing, []string{
		`Can't open lib '|Data source name not found|No suitable driver|DPI-1047|Can't load plugin: sqlalchemy|libodbc`,
	}},
	{NoScreen, []string{
		`(?i)Missing X server|(?:cannot|can't|could not|unable to) (?:open|connect to) (?:X )?display|XServer running`,
	}},
	{KeychainAbsent, []string{`NoKeyringError|org\.freedesktop\.secrets|Cannot autolaunch D-Bus|KeyringLocked`}},
	{DeviceAbsent, []string{
		`(?i)(?:\bno|find any) (?:\w+ ){0,2}(?:devices?|emulators?|simulators?)\b|device (?:\S+ )?(?:not found|not online|offline)`,
	}},
	{TooManyFiles, []string{`EMFILE|[Tt]oo many open files|number of file watchers|inotify \w+ limit`}},
	{OutsideAllowed, []string{
		`(?i)(?:outside|not (?:with)?in) (?:of )?(?:the |any |an )?(?:list of )?(?:allowed|permitted|whitelist|allow.?list)`,
	}},
	{DriverMissing, []string{`(?i)\bdriver (?:is )?not (?:installed|found)`}},
	{CompanionClosed, []string{`(?i)\b(?:plugin|add-?on|extension) (?:is )?not (?:installed|connected|running|enabled)`}},
	{ModuleMissing, []string{`([\w-]+)\W? (?:package|module|library) (?:is )?not installed|pip3? install \W?([a-z][\w-]*)`}},
	{HelperMissing, []string{
		`exec: "([\w.-]+)": executable file not found|Cannot run program "([^"]+)"|spawn(?:Sync)? (\S+) ENOENT`,
		`([\w.-]+): command not found|command not found: ([\w.-]+)?|(?i:\b(\w+) (?:executable|binary) not found)`,
		`(?i)([\w.-]+)\W? (?:is |was )?not (?:installed|(?:found )?[io]n (?:your |the )?\$?PATH)`,
	}},
	{Locked, []string{
		`(?i)database is locked|SQLITE_BUSY|\bEBUSY\b|(?:acquire|obtain|set|get) (?:the |a )?(?:\w+ )?lock|lock ?file`,
		`(?i)(?:another|an|only one \w+) instance|already running|(?:used|accessed|locked|held) by another|os error 32`,
	}},
	{DiskFull, []string{`ENOSPC|No space left on device`}},
	{OutOfMemory, []string{`(?i)out of memory|OutOfMemoryError|\bMemoryError|ENOMEM`}},
	{AccessDenied, []string{
		`(?:EACCES|EPERM|PermissionError)[^'\n]*` + aPath + `|(?:open|mkdir|stat) (\S+): (?:permission denied|operation not)`,
		`EACCES|EPERM|[Pp]ermission denied(?: \(os|\)|\s*$)|Access is denied|AccessDeniedException|UnauthorizedAccessException`,
		`readonly database`,
	}},
	{FileMissing, []string{
		`(?:ENOENT: no such file or directory|No such file or directory:|cannot find the (?:file|` +
			`path) specified:)[^'\n]*` + aPath,
		`(?:open|stat|chdir) (\S+): no such file|can't open file ` + aPath + `|Unable to access jarfile (.+)`,
		`(?:FileNotFound|NoSuchFile)Exception: (\S+)|unable to open database file|SQLITE_CANTOPEN|FileNotFoundError`,
		`(?i)\b(?:file|directory|folder|path|vault|repository)\b.{0,80}(?:not found|does not exist|doesn't exist)`,
		`(?i)no such file or directory|ENOTDIR|not a (?:valid )?(?:git repo|directory)|InvalidGitRepository|NoSuchPathError`,
	}},

	// Its service.
	{DatabaseAbsent, []string{`(?i)(?:database|role) \S+ does not exist|Unknown database|Cannot open database "|ORA-1251[04]`}},
	{CreditSpent, []string{
		`(?i)Payment Required|(?:status|HTTP|code)\D{0,12}\b402\b|insufficient[ _](?:quota|credits?|balance|funds)|余额不足`,
		`(?i)exceeded your (?:current )?quota|out of credits|credit balance|quota (?:exceeded|exhausted)`,
		`(?i)(?:trial|subscription|plan) (?:has |is )?(?:ended|expired)|billing (?:is not enabled|has been disabled)`,
		`(?i)(?:requires?|only available).{0,30}\b(?:paid|premium|pro)\b|(?:premium|subscription)[ _]required`,
	}},
	{FeatureOff, []string{
		`SERVICE_DISABLED|has not been used in project|(?i:\bin read.?only mode|not authorized to use this API|` +
			`is disabled in (?:the )?config)`,
		`(?i)\b(?:API|app|feature|access|plugin|operations?|tools?|MCP)\b[^\n.]{0,30} (?:is|are) (?:not enabled|disabled|turned off)`,
	}},
	{ServiceChanged, []string{
		`(?i)\b410\b.{0,20}Gone|(?:status|HTTP)\D{0,12}\b410\b|model_not_found|\bmodels?\b.{1,60} (?:is not found|does not exist)`,
		`(?i)\b(?:API|endpoint|model|transport)\b.{0,60} (?:has been|was|is) (?:removed|retired|sunset|decommissioned|` +
			`discontinued|deprecated|no longer)`,
	}},
	{TokenScope, []string{
		`(?i)insufficient[ _](?:\w+ )?(?:scopes?|permissions?|privileges)|SCOPE_INSUFFICIENT|not authorized to perform`,
		`(?i)(?:missing|required|lacks?)[^\n.]{0,30}\bscopes?\b|permission denied for (?:table|schema|database|relation)`,
		`(?i)(?:disallowed|privileged) (?:gateway )?intents?|(?:do|does)(?: not|n't) have (?:the )?(?:\w+ )?permissions?`,
	}},
	{LoginNeeded, []string{
		`Unable to locate credentials|NoCredentialsError|DefaultCredentialsError|CredentialUnavailable|ProfileNotFound`,
		`(?i)(?:could not|failed to|unable to) (?:load|find) (?:the )?(?:\w+ )?credentials|credentials (?:were )?not found`,
		`(?i)not (?:logged|signed) in|not authenticated|run .{0,40}\b(?:login|auth)\b|invalid_grant|SSO session`,
		`ExpiredToken|security token included in the request is|(?i:re-?authenticat(?:e|ion)\b|user authentication (?:is )?required)`,
	}},
	{PasswordRefused, []string{
		`(?i)password authentication failed|Access denied for user|Login failed for user|WRONGPASS|NOAUTH|bad auth`,
		`(?i)(?:invalid|incorrect|wrong) (?:user ?name|password)|Permission denied \(publickey`,
	}},
	{TokenRejected, []string{
		`(?i)unauthori[sz]ed|(?:status|HTTP|code|error)\D{0,12}\b401\b|authentication (?:failed|error)`,
		`(?i)(?:invalid|incorrect|expired|revoked) (?:\w+ )?(?:api[ _-]?key|token|credentials)|(?:key|token) (?:is|` +
			`has) (?:invalid|expired)`,
		`(?i)(?:app|client)[ _]?(?:id|secret) (?:not exists?|(?:is )?invalid)|invalid[ _](?:app|client)\b`,
		`(?:令牌|密钥|鉴权|认证)(?:无效|失败|错误)`,
	}},
	{HostRefused, []string{`(?i)Invalid (?:Host|Origin)\b|Misdirected Request`}},
	{AccessRefused, []string{`(?i)\b403\b.{0,20}Forbidden|(?:status|HTTP|code|error)\D{0,12}\b403\b`}},
	{NotAServer, []string{`(?i)(?:POSTing to endpoint|SSE error|Streamable HTTP error).{0,60}\b40[45]\b`}},
	{CertificateInvalid, []string{`(?i)certificate (?:has expired|is not valid for)|CERT_HAS_EXPIRED|CERT_ALTNAME_INVALID`}},
	{CertificateUntrusted, []string{`(?i)certificate.{0,30}(?:expired|verif|valid|trust)|self.signed cert|x509:|CERT_`}},
	{EncryptionMismatch, []string{`(?i)wrong.version.number|HTTP response to HTTPS|does not support SSL|` +
		`SSL.{0,20} required|no encryption|SSL off|insecure transport are prohibited|packet length too long|` +
		`plain HTTP request was sent to HTTPS`}},
	{ProxyBroken, []string{`ProxyError|proxyconnect|Unknown scheme for proxy|407 Proxy|` +
		`tunnel(?:ing socket| error)`}},
	{CompanionClosed, []string{
		localHost + `[^\n]{0,160}(?i:refused)|(?i:refused|Connect call failed|(?:can't|cannot|not|failed to|` +
			`unable to) connect)` +
			`[^\n]{0,80}` + localHost,
		`(?i)(?:make sure|ensure|check that|is) [^\n]{1,50} (?:is )?running[.?]?\s*$`,
		`(?i)\bno (?:working|running|connected|active) [\w ]{1,30}(?:found|available)|No connection to|Not connected to`,
		`(?i)\b(?:editor|bridge|app|browser|client|studio|IDE) (?:is )?not connected`,
		`(?i)(?:can't|cannot|could not|failed to|unable to) connect to (?:your|the) [\w ]{0,20}(?:editor|app|IDE|plugin)\b`,
	}},
	{HostUnknown, []string{
		`(?:lookup|translate host name|UnknownHostException:) "?([\w.-]+)`,
		`Name or service not known|nodename nor servname|getaddrinfo|failure in name resolution`,
	}},
	{ServiceClosed, []string{
		`(?:ECONNREFUSED|EHOSTUNREACH|dial tcp) ` + aHost,
		`(?i)connection refused|actively refused|ECONNREFUSED|No route to host|All connection attempts failed`,
		`(?i)connect(?:ion)? ?(?:timed out|timeout)|ServerSelectionTimeout|(?:can't|cannot|could not|failed to|` +
			`unable to) connect`,
	}},
	{ServiceFails, []string{`(?i)(?:status|HTTP|code)\D{0,12}\b50[0234]\b|Bad Gateway|Gateway Time-?out|Service Unavailable`}},

	{ConnectionCut, []string{
		`RemoteDisconnected|Server disconnected without|socket hang up|other side closed|Connection reset by peer`,
		`(?i)(?:server|peer) closed the connection|connection (?:was )?(?:closed|terminated|lost) (?:unexpectedly|before)`,
	}},
	{ServiceSilent, []string{
		`(?i)(?:command|operation|request|read|query) (?:has )?time(?:d )?out|aborted due to timeout|deadline exceeded|ReadTimeout`,
	}},
	{AnswerIsPage, []string{`Unexpected token '?<|invalid character '<'|unexpected mimetype: text/html`}},
	{ServiceLacks, []string{`(?i)\b404\b.{0,20}Not Found|(?:status|HTTP|code)\D{0,12}\b404\b`}},

	{CallsHitBug, []string{
		`Cannot (?:read|destructure|set) propert|Cannot convert undefined`,
		`is not (?:a function|iterable|a constructor)|is not valid JSON`,
		`object (?:has no attribute|is not (?:subscriptable|callable|iterable))|\b(?:Key|Index|Type|Attribute)Error\b`,
		`NullPointerException|NullReferenceException|name '\w+' is not defined|syntax error: .*\(-274[01]\)`,
	}},
	{UsageShown, []string{`(?im)^\s*usage(?:(?: of \S+)?:|\s*$)`}},
}
