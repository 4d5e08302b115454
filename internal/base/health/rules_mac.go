package health

import "runtime"

// onMac is a variable so that these rules are tested on every system.
var onMac = runtime.GOOS == "darwin"

const (
	privacyPane = "x-apple.systempreferences:com.apple.preference.security?Privacy"
	// ampersand allows for one that is escaped in JSON.
	ampersand      = ` (?:&|\\u0026|and) `
	privacyName    = `Privacy` + ampersand + `Security|Security` + ampersand + `Privacy`
	privateAddress = `\b(?:(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+|[\w-]+\.local)\b`
	// appData is the folders that need Full Disk Access.
	appData = `/Users/[^/]+/Library/(?:Messages|Mail|Safari|Group Containers|Application Support/AddressBook)`
)

// macRules are about what macOS keeps from a server until the user allows it.
var macRules = []Rule{
	{
		Code:    MacPermission,
		Message: "macOS keeps %s from another app or its data.",
		Next:    "Allow it under Privacy & Security, then restart the AI app.", InUse: true,
		Link: privacyPane,
		Sign: `\(-1743\)|Not authori[sz]ed to send Apple events|not allowed (?:assistive access|to send keystrokes)|` +
			`(?i:denied|not granted|not authori[sz]ed).{0,200}(?:` + privacyName + `)|` +
			`(?:Reminders|EventKit) access (?:is )?(?:denied|not (?:granted|authorized))|` +
			`NSCocoaErrorDomain Code=257|(?i:EPERM|denied|not permitted|cannot access).*` + appData,
	},
	{
		Code:    MacLocalNetwork,
		Message: "macOS may be keeping %s from a device on your network.",
		Next:    "If the device is on, allow Local Network under Privacy & Security, then restart the AI app.", InUse: true,
		Link: privacyPane,
		Sign: `EHOSTUNREACH ` + privateAddress + `|` + privateAddress + `.*(?i:no route to host)|\[Errno 65\] No route`,
		When: func(Evidence) bool { return onMac },
	},
}
