package runtimes

// A Step is how far an installation has got.
type Step struct {
	Words       string // what is happening, for a person
	Done, Total int64  // in any unit; Total is zero if it is not known
}

// A Progress is told of each Step, from another goroutine. It may be nil.
type Progress func(Step)

// Tell reports a Step.
func (p Progress) Tell(words string, done, total int64) {
	if p != nil {
		p(Step{words, done, total})
	}
}
