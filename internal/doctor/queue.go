package doctor

import (
	"slices"
	"strings"
)

// A queue is the indexes of the subjects that have one command. They are examined one after another, each
// against a clock of its own, since two copies at once may want one port.
type queue []int

func queuesOf(subjects []subject) []queue {
	var queues []queue
	byCommand := map[string]int{}
	for i, s := range subjects {
		command := strings.Join(s.command(), "\x00")
		if at, ok := byCommand[command]; ok && command != "" {
			queues[at] = append(queues[at], i)
			continue
		}
		byCommand[command] = len(queues)
		queues = append(queues, queue{i})
	}
	return queues
}

// hasTwin reports whether another subject starts what one does.
func hasTwin(subjects []subject, i int) bool {
	key := subjects[i].startKey()
	isTwin := func(other subject) bool { return other.startKey() == key }
	return key != "" && (slices.ContainsFunc(subjects[:i], isTwin) || slices.ContainsFunc(subjects[i+1:], isTwin))
}

// tally counts the subjects that are done, and those that are slow or are waiting for one that is.
func tally(queues []queue, latest []result) (done, slow int) {
	for _, q := range queues {
		heldUp := false
		for _, i := range q {
			switch {
			case latest[i].final:
				done++
			case heldUp || latest[i].finding != nil:
				heldUp = true
				slow++
			}
		}
	}
	return done, slow
}
