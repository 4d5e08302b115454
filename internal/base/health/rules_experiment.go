package health

// provedRules are what an experiment can show.
var provedRules = []Rule{
	{
		Code: OwnData, Quotes: true,
		Message: "%s starts with an empty home folder, so something that it keeps or reads in your folders stops it.",
		Next:    "See in its instructions where it keeps its settings, and move those aside.",
	},
	{
		Code: LinkConfuses, Fixes: []Fix{FixProved},
		Message: "%s does not start through the link that npm makes, and does by its real path.",
		Next:    "Let MCP Tray start it that way.",
	},
	{
		Code: CopyDamaged, Fixes: []Fix{FixProved},
		Message: "%s works when it is installed afresh.",
		Next:    "Let MCP Tray do that.",
	},
	{
		Code:    InnerCacheCorrupt,
		Message: "%s has npx start another package, and npx's copy of that is damaged.",
		Naming:  "%s has npx start another package, whose copy in %s is damaged.",
		Next:    "Delete that folder, and restart the AI app. npx then fetches the package again.",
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
		Code: DependencyTooNew, Fixes: []Fix{FixProved},
		Message: "%s does not start with the newest version of a library, and does with the one before.",
		Naming:  "%s does not start with the newest version of a library, and does with %s.",
		Next:    "Let MCP Tray install it with that one.",
	},
	{
		Code: OtherProgram, Fixes: []Fix{FixProved},
		Message: "The package of %s has several programs, and its set-up starts one that is not the server.",
		Next:    "Let MCP Tray start it that way.",
	},
	{
		Code: VersionOld, Fixes: []Fix{FixProved},
		Message: "%s is held to a version that does not start, and the latest does.",
		Next:    "Let MCP Tray install that.",
	},
	{
		Code:    BridgeTransport,
		Message: "%s is a bridge that fails at an address where the server answers, as when it uses the older transport.",
		Next:    "Paste just that address under Add a server, and take this set-up out.",
	},
	{
		Code: MainCheck, Blame: BlameServer,
		Message: "%s ends at once, since its code does not recognise its own path on Windows, or with a space or an accent.",
		Next:    "Try another version of it, or tell its maker. Except on Windows, a folder with a plain name will also do.",
	},
	{
		Code: ProgramShadowed, Fixes: []Fix{FixAmend},
		Message: "%s is started with another program of the same name, which is found first.",
		Naming:  "%s is started with another program of the same name, which is found first. It works with %s.",
		Next:    "Make that full path its command.",
	},
	{
		Code: PartRefused, Quotes: true,
		Message: "%s fails on one of its arguments or variables, and starts without that.",
		Naming:  "%s fails on %s in its set-up, and starts without that.",
		Next:    "Take it out, or correct it as the instructions for this version show.",
	},
	{
		Code:    FolderNeeded,
		Message: "%s works only when it is started in its own folder, and its AI app starts it in another.",
		Next:    "Give it the full paths of its files, and under env what its .env has. Some apps also take a cwd.",
	},
	{
		Code: FolderIgnored, Fixes: []Fix{FixLetRun},
		Message: "%s works only in the folder that its set-up gives as cwd, and its AI app has not started it there.",
		Next:    letRun,
	},
	{
		Code: PathElsewhere, Fixes: []Fix{FixAmend},
		Message: "The file that starts %s is in another folder than its set-up says.",
		Naming:  "The file that starts %s is not where its set-up says. It is %s.",
		Next:    "Put that path in its set-up.",
	},
	{
		Code:    ModuleAsScript,
		Message: "%s is started as a file, and works only as a module of its package.",
		Next:    "Start it with python -m and the module's name.",
	},
	{
		Code: VariableWithheld, Fixes: []Fix{FixLetRun},
		Message: "%s needs a variable of this computer's that its AI app does not pass on.",
		Naming:  "%s needs this computer's variable %s, which its AI app does not pass on.",
		Next:    "Add it to its set-up, under env.",
	},
	{
		Code:    PackageBroken,
		Message: "%s lacks a part even when it is installed afresh, so its package was published that way.",
		Next:    report,
	},
}

// unexplainedRules are for a failure of which nothing has shown the cause.
var unexplainedRules = []Rule{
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
}
