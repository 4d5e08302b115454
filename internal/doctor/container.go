package doctor

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
)

// dockerSwitches are the options of docker run and docker exec that take no value.
const dockerSwitches = `^(?:-[itdPq]+|--(?:interactive|tty|detach|rm|init|privileged|read-only|quiet|publish-all|` +
	`no-healthcheck|oom-kill-disable|sig-proxy|use-api-socket)|--[\w-]+=.*|-e.+)$`

// dockerOptions returns the words between run or exec and the image, and whether a command has that form.
func dockerOptions(command []string) (options []string, isDocker bool) {
	if len(command) < 3 || !slices.Contains([]string{"docker", "podman"}, programs.BaseName(command[0])) {
		return nil, false
	}
	if command[1] != "run" && command[1] != "exec" {
		return nil, false
	}
	end, isSwitch := 2, regexp.MustCompile(dockerSwitches)
	for end < len(command) && strings.HasPrefix(command[end], "-") {
		if !isSwitch.MatchString(command[end]) {
			end++
		}
		end++
	}
	return command[2:min(end, len(command))], true
}

func (s subject) isInDocker() bool {
	_, isDocker := dockerOptions(s.unwrapped())
	return isDocker
}

// containerProblem returns the cause that lies in how a patient's container is started, or nil. read is what its own
// words have shown.
func (p *patient) containerProblem(read *health.Problem) *health.Problem {
	options, isDocker := dockerOptions(p.unwrapped())
	find := func(pattern string) string {
		if at := slices.IndexFunc(options, regexp.MustCompile(pattern).MatchString); at >= 0 {
			return options[at]
		}
		return ""
	}
	cutsOff := find(`^(?:-[itdPq]*[td][itdPq]*|--tty|--detach)$`)
	isCutOff := p.failed() && (slices.Contains(unexplained, read.Code) || read.Code == health.DockerOption)
	switch {
	case read.Code == health.TokenMissing || read.Code == health.SettingAbsent:
		return p.unpassed(func(name string) bool { return read.Setting == "" || strings.EqualFold(name, read.Setting) })
	case read.Code == health.DockerOption && p.probe.Listed: // it is a command that a tool has run
		problem := health.Explain(health.NeedsTerminal, p.title)
		problem.Message = text.T("%s has run a command that needs a terminal, and can give it none.", p.title)
		problem.Next = text.T("Have it use a form of that command which needs none, as docker does without -t.")
		return problem
	case !isDocker:
		return nil
	case isCutOff && cutsOff != "":
		if cutsOff == "-it" || cutsOff == "-ti" {
			p.amendment = amendment{cutsOff, "-i"}
		}
		return health.About(health.DockerOption, p.title, cutsOff)
	case isCutOff && find(`^(?:-[itdPq]*i[itdPq]*|--interactive(?:=true)?)$`) == "":
		problem := health.Explain(health.DockerOption, p.title)
		problem.Message = text.T("Docker runs %s without -i, so it cannot hear the AI app.", p.title)
		return problem
	case slices.Contains(pathCauses, read.Code) && p.unsharedPath(options) != "":
		return health.About(health.DockerPath, p.title, p.unsharedPath(options))
	case isUnconnected(read.Code) && find(`^(?:--net(?:work)?=)?host$`) == "" && p.namesLocalhost():
		return health.Explain(health.DockerLocalhost, p.title)
	}
	return nil
}

// unsharedPath returns a path of this computer's that a container is given, that its output names, and that none of
// docker's options puts there. It gives "" if there is none.
func (p *patient) unsharedPath(options []string) string {
	for _, given := range slices.Concat(p.started.Args, slices.Sorted(maps.Values(p.invocation.Env))) {
		_, path := splitAtPath(given)
		isUsers := strings.HasPrefix(path, p.Apps.System.Home) && definition.Exists(path)
		isShared := func(option string) bool {
			target := regexp.MustCompile(`(?::|dst=|target=|destination=)(/[^:,]*)`).FindStringSubmatch(option)
			return target != nil && strings.HasPrefix(path, target[1])
		}
		if isUsers && strings.Contains(p.output, path) && !slices.ContainsFunc(options, isShared) {
			return path
		}
	}
	return ""
}

func isUnconnected(code health.Code) bool {
	return code == health.CompanionClosed || code == health.ServiceClosed || code == health.Offline
}

func (p *patient) namesLocalhost() bool {
	given := slices.Concat(p.command(), slices.Collect(maps.Values(p.invocation.Env)), []string{p.output})
	return regexp.MustCompile(`localhost|127\.0\.0\.1`).MatchString(strings.Join(given, " "))
}

// unpassed returns the problem of a variable that matters, which a patient's entry gives to docker or wsl, and those
// do not hand on. It is nil if there is none.
func (p *patient) unpassed(matters func(name string) bool) *health.Problem {
	command := p.unwrapped()
	options, isDocker := dockerOptions(command)
	code, handedOn := health.DockerVariable, strings.Join(options, " ")
	switch {
	case p.program() == "wsl":
		code, handedOn = health.WSLVariable, p.invocation.Env["WSLENV"]+" "+strings.Join(command, " ")
	case !isDocker, strings.Contains(handedOn, "--env-file"):
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		isReferredTo := slices.ContainsFunc(command, regexp.MustCompile(`\$\{?`+regexp.QuoteMeta(name)).MatchString)
		if matters(name) && !strings.Contains(handedOn, name) && !isReferredTo && !strings.HasPrefix(name, "DOCKER_") {
			return health.About(code, p.title, name)
		}
	}
	return nil
}

// unpassedToken is for a server that starts, and would miss its token only at a call.
func (p *patient) unpassedToken() *health.Problem { return p.unpassed(redact.NamesSecret) }
