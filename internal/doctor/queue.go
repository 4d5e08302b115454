package doctor

import (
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

// twinsIn tells of each subject whether another starts what it does.
func twinsIn(subjects []subject) (hasTwin []bool) {
	count := map[string]int{}
	for _, s := range subjects {
		count[s.startKey()]++
	}
	for _, s := range subjects {
		hasTwin = append(hasTwin, s.startKey() != "" && count[s.startKey()] > 1)
	}
	return hasTwin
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
