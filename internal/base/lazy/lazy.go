// Package lazy puts off work that every launcher and server would otherwise do as it starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression when it is first used.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
