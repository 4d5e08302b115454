package health

// programRules are about finding and running the program that an entry names.
var programRules = []Rule{
	{
		Code: ProgramMissing, Fixes: []Fix{FixInstall, FixSwap, FixCorrect},
		Message: "The program for %s is not on this computer.",
		Naming:  "%s needs the program %s, which is not on this computer.",
		Next:    "Install it, or correct its path.",
	},
	{
		Code: PathMoved, Fixes: []Fix{FixAmend},
		Message: "The set-up of %s has a path with a version in it, which an update has changed.",
		Naming:  "The set-up of %s has a path that an update has changed. It is now in %s.",
		Next:    "Put that folder in each of its paths.",
	},
	{
		Code:    PackageAsCommand,
		Message: "The set-up of %s has a package's name as its command.",
		Naming:  "The set-up of %s has a package's name, %s, as its command.",
		Next:    "Make npx its command, and put -y and that name first among its arguments.",
	},
	{
		Code:    OptionAsCommand,
		Message: "The set-up of %s has an option as its command, so its program has been left out.",
		Naming:  "The set-up of %s has the option %s as its command, so its program has been left out.",
		Next:    "Make that program its command, most often npx, and put the option first among its arguments.",
	},
	{
		Code:    CommandMisplaced,
		Message: "The set-up of %s has its program among its arguments, and another word as its command.",
		Naming:  "The set-up of %s has its program, %s, among its arguments, and another word as its command.",
		Next:    "Make that its command, and take it out of args.",
	},
	{
		Code:    AddressAsArgument,
		Message: "The program for %s is not on this computer, and is not needed: the server answers at the address in its set-up.",
		Next:    "Paste just that address under Add a server, and take this set-up out.",
	},
	{
		Code: ProgramMisnamed, Fixes: []Fix{FixAmend},
		Message: "%s asks for Python by a name that it does not have on this computer.",
		Naming:  "%s asks for Python by a name that it does not have on this computer, where it is %s.",
		Next:    "Start it with the full path of the Python that is there.",
	},
	{
		Code: GUIPath, Fixes: []Fix{FixLetRun},
		Message: "The program for %s is installed where the AI app does not look.",
		Naming:  "%s needs %s, which is installed where the AI app does not look.",
		Many:    "The programs for %d servers are installed where AI apps do not look.",
		Next:    letRun,
	},
	{
		Code:    NotExecutable,
		Message: "The program for %s is there, but is not marked as one that may be run.",
		Next:    "Install it again as its instructions say, or run chmod +x on it.",
		Sign:    `(?m)^(?:/bin/)?(?:ba|z)?sh: (?:(?:line )?\d+: )?(?:exec: )?\S+: Permission denied|spawn \S+ EACCES`,
	},
	{
		Code: ScriptHeader, Fixes: []Fix{FixLetRun},
		Message: "The script of %s lacks a sound first line to say what runs it, or has Windows line ends.",
		Next:    "Start it with node or python in front, or tell its maker.",
		Sign: either(`env: .{0,3}\w+(?:\r|\\r).{0,3}: No such file|\^M: bad interpreter|\$'\\r': command not found`,
			`\d: (?:import|const|use strict): (?:command )?not found|import-im6|import: unable to`,
			`\.bin/\S+: (?:line )?\d+: (?:[Ss]yntax error|/\S*: )`),
	},
	{
		Code:    InterpreterMissing,
		Message: "The script of %s is run by a program that is no longer there.",
		Naming:  "The script of %s is run by %s, which is not there.",
		Next:    "Install the server again. A virtual environment breaks when it is moved, or its Python goes.",
		Sign:    `(\S+): bad interpreter|No Python at '"?([^'"]+)`,
	},
	{
		Code:    NotBuilt,
		Message: "%s is started from a file that its project has yet to build.",
		Next:    "Run npm install and then npm run build in its folder.",
	},
	{
		Code: SystemLibrary, Quotes: true, InUse: true,
		Message: "%s needs a system library that this computer lacks, or has in too old a version.",
		Next:    "Install that library, or get the server's build for this system.",
		Sign: `loading shared libraries|cannot open shared object|GLIBC\w*_[\d.]+' not found|Library not loaded|` +
			`DLL load failed|dyld.*Symbol not found|Host system is missing dependencies`,
	},
	{
		Code:    WrongProcessor,
		Message: "The program for %s was made for another kind of computer.",
		Next:    "Get the download for this computer's system and processor.",
		Sign: `(?i)exec format error|bad CPU type|cannot execute binary file|not a valid Win32 application|` +
			`incompatible architecture|` +
			`illegal instruction|no matching manifest for|EBADPLATFORM|wheel for the current platform`,
	},
	{
		Code: CmdShim, Fixes: []Fix{FixLetRun},
		Message: "%s starts with a batch file, which the AI app cannot run.",
		Next:    letRun,
		Sign:    `spawn EINVAL|requires 'cmd /c' wrapper`,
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
}
