package health

const (
	compare   = "Compare its set-up with the server's instructions."
	makersJob = "Try another version of it, or send its maker a report."
)

// experiments are the fixes of a cause that a scratch copy may narrow down.
var experiments = []Fix{FixProved, FixExperiment}

// readingRules are the causes that show in the shape of a server's last error. Each quotes that.
var readingRules = quoting([]Rule{
	{
		Code: ArgumentUnknown, Fixes: []Fix{FixExperiment},
		Message: "%s is given an argument that it does not know.",
		Naming:  "%s is given the argument %s, which it does not know.",
		Next:    "Take that out of its set-up, or spell it as the instructions for this version do.",
	},
	{
		Code:    ArgumentMissing,
		Message: "%s needs an argument that its set-up does not give.",
		Naming:  "%s needs the argument %s, which its set-up does not give.",
		Next:    compare,
	},
	{
		Code: UsageShown, Fixes: []Fix{FixExperiment},
		Message: "%s only prints how to use it, so its set-up lacks an argument or has a wrong one.",
		Next:    compare,
	},
	{
		Code: ValueWrong, Fixes: []Fix{FixExperiment},
		Message: "%s is given a value that it cannot use.",
		Naming:  "%s cannot use the value that it has for %s.",
		Next:    compare,
	},
	{
		Code: SettingAbsent, Fixes: []Fix{FixExperiment},
		Message: "%s lacks a setting that it needs.",
		Naming:  "%s lacks its setting %s.",
		Next:    "Give it as its instructions say, usually as a variable in capitals under env.",
	},
	{
		Code: SetUpIncomplete, Fixes: []Fix{FixExperiment},
		Message: "%s fails, and its set-up lacks values that its own instructions give it.",
		Naming:  "%s fails, and its set-up lacks what its own instructions give it: %s.",
		Next:    "Add your own values for those, as its instructions show.",
	},
	{
		Code:    AddressForm,
		Message: "An address in the set-up of %s is not in the form that it needs.",
		Naming:  "The value of %[2]s in the set-up of %[1]s is not in the form that it needs.",
		Next:    "An address begins with https:// or http://. A host is only a name, with neither that nor a path.",
	},
	{
		Code:    OwnSettingsBroken,
		Message: "%s cannot read a file of its own settings or data.",
		Next:    "Correct that file, or move it aside.",
	},
	{
		Code:    StartedWrongly,
		Message: "The set-up of %s starts a file or a folder that cannot be run in that way.",
		Next: "It may be the wrong file. " +
			"Start the one that its instructions name: usually a built one, or the project's program.",
	},
	{
		Code:    NeedsTerminal,
		Message: "%s wants to ask something in a terminal, and an AI app gives it none.",
		Next: "Check that its arguments start the server in this version. " +
			"If they do, run it once in a terminal and answer there.",
		Sign: `(?mi)(?:\[y/n\]|\(y(?:/n|es/no)?\))\W*$`,
	},
	{
		Code:    FileMissing,
		Message: "%s cannot find a file or a folder that it needs.",
		Naming:  "%s needs %s, which is not there.",
		Next:    "Put it there, or give the server its full path.",
	},
	{
		Code:    AccessDenied,
		Message: "%s is not allowed to use a file or a folder that it needs.",
		Naming:  "%s is not allowed to use %s.",
		Next:    "Make that yours to read and write, or give the server another place.",
	},
	{
		Code:    OutsideAllowed,
		Message: "%s is asked for things outside the folders or sites that its set-up allows.",
		Next:    "Add that one to its set-up. Spell a folder as the disk does, capitals too, and not by a link.",
	},
	{
		Code:    Locked,
		Message: "%s needs a file or a connection that another program, or another copy of it, is holding.",
		Next:    "Quit that program, or use the server in one AI app at a time.",
	},
	{
		Code:    TooManyFiles,
		Message: "%s opens or watches more files than the system allows.",
		Next:    "Give it a smaller folder, or have that limit raised.",
	},
	{
		Code:    OutOfMemory,
		Message: "%s runs out of memory.",
		Next:    "Close other programs, or give it less to load.",
	},
	{
		Code:    DiskFull,
		Message: "The disk is too full for %s.",
		Next:    "Free some space, then try again.",
	},
	{
		Code:    NoScreen,
		Message: "%s wants to open a window, and is not told of a screen.",
		Next:    "Give it its option for no window, usually --headless, or add DISPLAY under env.",
	},
	{
		Code:    DeviceAbsent,
		Message: "%s needs a phone or another device, and finds none.",
		Next:    "Connect and unlock it, or start its emulator. Then restart the AI app.",
	},
	{
		Code:    KeychainAbsent,
		Message: "%s keeps its sign-in in the system's keyring, and cannot reach that.",
		Next:    "Unlock the keyring, and add DBUS_SESSION_BUS_ADDRESS under env. Or give it a token as its instructions say.",
	},
	{
		Code:    DriverMissing,
		Message: "%s needs a driver for its database that this computer lacks.",
		Next:    "Install the driver that its instructions name, or give it the name of the one that is there.",
	},
	{
		Code:    LoginNeeded,
		Message: "%s relies on a sign-in or a credentials file on this computer, and finds none that works.",
		Next:    "Sign in as its instructions say, usually with a command in a terminal.",
	},
	{
		Code: PasswordRefused, Fixes: []Fix{FixToken},
		Message: "The service behind %s refuses its user name or password.",
		Next:    "Check both. In an address, signs such as @ and # in a password must be percent-encoded.",
	},
	{
		Code: TokenGarbled, Fixes: []Fix{FixToken},
		Message: "The token of %s, or another value that it sends, has a letter that cannot be sent.",
		Naming:  "The set-up of %s has a letter in the value of %s that cannot be sent.",
		Next:    "Copy it again, with no line break, no shortening dots and no other words.",
	},
	{
		Code:    CreditSpent,
		Message: "Your account at the service behind %s has no credit left, or its plan does not cover this.",
		Next:    "Look at your plan and its use on that service's site.",
	},
	{
		Code:    FeatureOff,
		Message: "%s needs something that is switched off, in its service or in its own settings.",
		Next:    "Switch it on there, or ask whoever runs that service.",
	},
	{
		Code:    AccessRefused,
		Message: "The service behind %s refuses it access.",
		Next:    "Check what your account and its token may do. A firewall may also be in the way.",
	},
	{
		Code:    HostRefused,
		Message: "The service behind %s does not accept the host name by which it is reached.",
		Next:    "Use the name that it expects, often localhost, or have yours added to its allowed hosts.",
	},
	{
		Code:    HostUnknown,
		Message: "%s is given a host name that cannot be found.",
		Naming:  "%s cannot find the host %s.",
		Next:    "Check its spelling, the internet connection, and any VPN that it needs.",
	},
	{
		Code:    ServiceClosed,
		Message: "%s cannot connect to its database or service.",
		Naming:  "%s cannot connect to %s.",
		Next:    "See that it is running, and check its address and port.",
	},
	{
		Code:    DatabaseAbsent,
		Message: "%s reaches its service, which has no database or user of the name that it is given.",
		Next:    "Correct that name in its set-up, or create it.",
	},
	{
		Code:    VersionsDiffer,
		Message: "%s does not fit the version of the app, add-on or service that it talks to.",
		Next:    "Update that and the server, and restart both. If both are new, another app may be answering at its port.",
	},
	{
		Code: ServiceChanged, Blame: BlameServer,
		Message: "%s asks its service for something that the service has retired.",
		Next:    "Use its latest version, and the address or model that its instructions now give.",
	},
	{
		Code:    ServiceLacks,
		Message: "The service behind %s has nothing at the address that it asks.",
		Next:    "Check the address in its set-up for a part too many or too few. If it is right, their versions may not fit.",
	},
	{
		Code:    AnswerIsPage,
		Message: "%s gets a web page from its service, where it expects data.",
		Next:    "Check that its address is that of the API. A sign-in page or a company's filter may also be in the way.",
	},
	{
		Code:    ServiceFails,
		Message: "The service behind %s answers with an error of its own.",
		Next:    "Try again later, or tell whoever runs it.",
	},
	{
		Code:    ConnectionCut,
		Message: "The service behind %s ends the connection with no answer.",
		Next:    "Check its port, and whether that needs https or SSL. A firewall may also be in the way.",
	},
	{
		Code:    EncryptionMismatch,
		Message: "%s and its service disagree on whether their connection is encrypted.",
		Next:    "Check http or https in the address, or the server's setting for SSL.",
	},
	{
		Code:    ProxyBroken,
		Message: "%s cannot use the proxy that it is given.",
		Next:    "Check your proxy or VPN, and any HTTPS_PROXY or ALL_PROXY that is set. Many servers take no socks address.",
		Sign:    `Using SOCKS proxy|Missing dependencies for SOCKS`, InUse: true,
	},
	{
		Code: OneClientOnly, Blame: BlameServer, InUse: true,
		Message: "%s takes only one connection, and has had that.",
		Next:    "Restart it, and use it in one AI app at a time. Its latest version may take more.",
		Sign:    `Server already initialized|Already connected to a transport`,
	},
	{
		Code: ProtocolVersion, Fixes: experiments, InUse: true,
		Message: "%s and its AI app have no version of the protocol in common.",
		Next:    "Update the server, or else the app.",
		Sign:    `protocol version is not supported|-32602: Unsupported protocol version`,
	},
	{
		Code: LibraryMismatch, Fixes: experiments, Blame: BlameServer,
		Message: "%s does not fit the version of a library that it has.",
		Naming:  "%s asks %s for something that the installed version does not have.",
		Next:    "That library is most likely newer than the server. Use an earlier version of it, or the server's latest.",
		Sign: either(`\._parse is not a function|reading '_(?:zod|def)'|expected a Zod schema`,
			`Server does not support \w+ \(required for|Schema (?:is missing a )?method literal`),
		InUse: true,
	},
	{
		Code: ModuleFormat, Fixes: experiments, Blame: BlameServer,
		Message: "%s loads its parts in a way that this Node.js does not accept.",
		Next:    "Try a newer Node.js or another version of the server, or send its maker a report.",
	},
	{
		Code: CodeFault, Fixes: experiments, Blame: BlameServer,
		Message: "%s stops at a mistake in its own code.",
		Next:    makersJob,
	},
	{
		Code: CallsHitBug, Blame: BlameServer,
		Message: "%s starts, but its calls fail at a mistake in its own code.",
		Next:    "Try its latest version, or else an earlier one, or send its maker a report.",
	},
	{
		Code: ListFails, Fixes: experiments, Blame: BlameServer,
		Message: "%s starts, but fails when it is asked for its tools.",
		Next:    makersJob,
	},
})

func quoting(rules []Rule) []Rule {
	for i := range rules {
		rules[i].Quotes = true
	}
	return rules
}
