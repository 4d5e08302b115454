package health

// entryRules are about how one entry is written.
var entryRules = []Rule{
	{
		Code:    EntryEmpty,
		Message: "The set-up of %s has no command or address that its AI app can read.",
		Next:    "Compare it with the server's instructions. It needs the key command, or url.",
	},
	{
		Code: EntryInvalid, Fixes: []Fix{FixRepair},
		Message: "The set-up of %s is not written as its AI app needs it.",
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
		Code: ShellSyntax, Fixes: []Fix{FixAmend},
		Message: "The set-up of %s has text that only a shell would understand, and no shell reads it.",
		Naming:  "The set-up of %s has %s, which only a shell would understand, and no shell reads it.",
		Next:    "Write out each path and value in full, with no quotes. Variables go under env.",
	},
	{
		Code:    ArgumentsJoined,
		Message: "The set-up of %s has several arguments written as one.",
		Naming:  "The set-up of %s has several arguments written as one: %s",
		Next:    "Make each an item of its own under args.",
	},
	{
		Code: ArgumentMistyped, Fixes: []Fix{FixAmend},
		Message: "The set-up of %s has a stray space or a long dash.",
		Naming:  "The set-up of %s has a stray space or a long dash in “%s”.",
		Next:    "Correct it in the app's settings file.",
	},
	{
		Code:    VariableAsArgument,
		Message: "The set-up of %s has a variable among its arguments, where nothing reads it.",
		Naming:  "The set-up of %s has the variable %s among its arguments, where nothing reads it.",
		Next:    "Keep variables under env. An argument needs the value itself.",
	},
	{
		Code:    SetUpCommand,
		Message: "The set-up of %s has a command that is to be run once in a terminal, and starts no server.",
		Naming:  "The set-up of %s has a command with %s, which is to be run once in a terminal, and starts no server.",
		Next:    compare,
	},
	{
		Code:    VariableMisnamed,
		Message: "The set-up of %s has a variable under another name than the server reads.",
		Next:    "Correct it in the app's settings file.",
	},
	{
		Code: OtherSystem, Fixes: []Fix{FixLetRun},
		Message: "The set-up of %s is written for another operating system.",
		Naming:  "The set-up of %s is written for another operating system: it starts %s.",
		Next:    "Use the form that the server's instructions give for this one.",
	},
	{
		Code:    NotAServer,
		Message: "There is no MCP server at the address of %s.",
		Next:    "Check it against the latest instructions. Most end in /mcp, and one may have moved.",
	},
	{
		Code: AddressWrong, Fixes: []Fix{FixAmend},
		Message: "%s answers at another address than its set-up has.",
		Naming:  "%s does not answer at the address in its set-up, and does at %s.",
		Next:    "Correct it in the app's settings file.",
	},
	{
		Code:    PasswordUnescaped,
		Message: "The password in an address that %s is given has a sign that breaks the address.",
		Next:    "Percent-encode each sign such as @, # or / in the password, or choose one with none.",
	},
	{
		Code:    BearerMissing,
		Message: "%s accepts its token only with the word Bearer in front, once.",
		Next:    "Write its Authorization header as Bearer, a space and the token.",
	},
	{
		Code: TransportWrong, Fixes: []Fix{FixRetype, FixLetRun},
		Message: "%s answers, but not by the kind of connection that its AI app uses for it.",
		Next:    "Give its set-up the type that the server's instructions name.",
	},
	{
		Code: CopyMissing, Fixes: []Fix{FixConnect},
		Message: "The AI app cannot start %s, because it looks for MCP Tray where that no longer is.",
		Next:    "Connect it again.",
	},
	{
		Code: ServerMissing, Fixes: []Fix{FixDisconnect},
		Message: "The set-up of %s belongs to a server that MCP Tray no longer has.",
		Next:    "Take it out of that app.",
	},
	{
		Code: URLInDesktop, Fixes: []Fix{FixLetRun},
		Message: "Claude Desktop skips %s, because it has only an address.",
		Next:    "Let MCP Tray run it, and connect to that address for the app.",
	},
	{
		Code: BridgeLacksNode, Fixes: []Fix{FixLetRun},
		Message: "%s goes through mcp-remote, which needs Node.js, and this computer has none.",
		Next:    "Let MCP Tray run it, and connect to that address for the app.",
	},
	{
		Code: CommandNotSplit, Fixes: []Fix{FixLetRun},
		Message: "The set-up of %s has a whole command line where only the program belongs.",
		Next:    letRun,
	},
	{
		Code: PlaceholderLeft, Fixes: []Fix{FixTakeToken, FixCorrect},
		Message: "The set-up of %s still has sample text from its instructions.",
		Next:    "Replace that with your own value.",
	},
	{
		Code:    OthersPath,
		Message: "The set-up of %s has a path in the home folder of someone who is not on this computer.",
		Naming:  "The set-up of %s gives %s a path in the home folder of someone who is not on this computer.",
		Next:    "It was most likely copied from a guide or another computer. Put your own path in its place.",
	},
	{
		Code:    ReferenceUnset,
		Message: "The set-up of %s takes a value from a variable that this computer does not have.",
		Naming:  "The set-up of %s takes a value from the variable %s, which this computer does not have.",
		Next:    "Check its spelling. Or set it, and then restart the AI app. Or put the value itself in its place.",
	},
	{
		Code: TokenRunOut, Fixes: []Fix{FixToken},
		Message: "The token of %s has a date in it, which has passed.",
		Next:    "Get a new one, and put it in the place of the old. Then restart the AI app.",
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
}
