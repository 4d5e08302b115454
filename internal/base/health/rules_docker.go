package health

// containerRules are about a server that runs in Docker or in WSL.
var containerRules = []Rule{
	{
		Code: DockerNotRunning, Fixes: []Fix{FixStartDocker},
		Message: "%s needs Docker, which is not running.",
		Many:    "%d servers need Docker, which is not running.",
		Next:    "Start Docker Desktop.",
		Sign: either(`Cannot connect to (?:the Docker daemon|Podman)|dockerDesktopLinuxEngine|`+
			`failed to connect to the docker API`,
			`Docker (?:Desktop |daemon )?is (?:not running|(?:manually )?paused|unable to start)|pipe/docker_engine`),
	},
	{
		Code:    DockerDenied,
		Message: "%s needs Docker, which your account may not use.",
		Many:    "%d servers need Docker, which your account may not use.",
		Next:    "Have your account added to the group docker, and sign in to the computer again.",
		Sign:    `(?i)permission denied while trying to connect to the Docker`,
	},
	{
		Code: DockerImage, Quotes: true,
		Message: "Docker cannot get the image of %s.",
		Next:    "Check its name and tag, or build it first. An old sign-in to its registry ends with docker logout.",
		Sign: either(`pull access denied|manifest (?:unknown|for \S+ not found)|invalid reference format|No such image`,
			`(?:daemon|registry): .*(?:denied|unauthorized)|failed to resolve reference`),
	},
	{
		Code: DockerName, Quotes: true,
		Message: "%s is started in a container whose name is taken.",
		Next:    "Take --name out of its set-up and add --rm, or remove the old container.",
		Sign:    `container name .* is already in use`,
	},
	{
		Code: DockerStopped, Quotes: true,
		Message: "%s is started in a container that is not running.",
		Next:    "Start that container, or correct its name.",
		Sign:    `No such container|[Cc]ontainer \S+ is not running`,
	},
	{
		Code: DockerMount, Quotes: true,
		Message: "Docker cannot share a folder with %s.",
		Next:    "Give the full path of one that exists, and allow it under Docker's file sharing.",
		Sign:    `invalid mount config|[Mm]ounts denied|invalid volume specification|invalid characters for a local volume`,
	},
	{
		Code:    DockerPath,
		Message: "%s is given a path on this computer, which its container cannot see.",
		Naming:  "%s is given %s, which is on this computer and not in its container.",
		Next:    "Share it with -v before the image, and give the server its path in the container.",
	},
	{
		Code: DockerOption, Fixes: []Fix{FixAmend},
		Message: "Docker is told to run %s in a way that cuts it off from the AI app.",
		Naming:  "Docker runs %s with %s, which cuts it off from the AI app.",
		Next:    "Its set-up needs -i, and neither -t nor -d.",
		Sign:    `input device is not a TTY|cannot attach stdin to a TTY`,
	},
	{
		Code:    DockerVariable,
		Message: "A variable in the set-up of %s is not passed into its container.",
		Naming:  "%s is not given %s, since its set-up does not pass that into the container.",
		Next:    "Add -e and the variable's name to its arguments, before the image.",
	},
	{
		Code:    DockerLocalhost,
		Message: "%s looks for its service at localhost, which in Docker is its own container.",
		Next:    "Put host.docker.internal in the place of localhost or 127.0.0.1.",
	},
	{
		Code:    WSLVariable,
		Message: "A variable in the set-up of %s is not passed into WSL.",
		Naming:  "%s is not given %s, since Windows does not pass that into WSL.",
		Next:    "Add the variable WSLENV to its set-up, with the names of the others between colons.",
	},
	{
		Code: WSLDocker, Fixes: []Fix{FixAmend},
		Message: "%s is started with the docker inside WSL, which cannot see Docker Desktop. It works with docker.exe.",
		Next:    "Make docker.exe its command.",
	},
	{
		Code: WSLMissing, Quotes: true,
		Message: "%s is started in a WSL distribution that this computer does not have.",
		Next:    "Give the name that wsl --list shows.",
		Sign:    `WSL_E_\w*DISTRO_NOT_FOUND|no distribution with the supplied name|has no installed distributions`,
	},
}
