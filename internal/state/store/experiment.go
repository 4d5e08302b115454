package store

import (
	"time"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/health"
	"mcptray/internal/state/definition"
)

// An Experiment is one change with which the check-up has started a scratch copy of a server that does not start.
type Experiment struct {
	Cause  health.Code `json:"cause"`            // what it shows if the server then works
	Detail string      `json:"detail,omitempty"` // the version, runtime or package that was tried

	// What was started: a package, with no arguments, or else the server's command with another program.
	Package *definition.Package `json:"package,omitempty"`
	Program string              `json:"program,omitempty"`

	Worked bool        `json:"worked,omitempty"`
	Met    health.Code `json:"met,omitempty"` // or else what its output showed, if anything
}

// Experiments are those for which something was downloaded. They hold for one failure of a server with some traits.
type Experiments struct {
	Tried   []Experiment `json:"tried"`
	Failure health.Code  `json:"failure"`
	With    Traits       `json:"with"`
	At      time.Time    `json:"at"`
}

// Experiments returns those under a key, which is as for Checkup.
func (s Store) Experiments(key string) Experiments {
	experiments, _ := atomicfile.ReadJSON[Experiments](s.path("run", key+".experiments"))
	return experiments
}

// SaveExperiments replaces them.
func (s Store) SaveExperiments(key string, experiments Experiments) error {
	return writeJSON(s.path("run", key+".experiments"), experiments, volatile)
}
