// Package quiet silences the standard logger while packages initialise. Linking Fyne otherwise
// prints complaints about the locale from every command, and so into every server's log.
//
// Go initialises packages in the order of their paths, each as soon as its imports are ready, so
// this one runs before Fyne's, which wait for text/template.
package quiet

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End gives the standard logger its voice back.
func End() { log.SetOutput(os.Stderr) }
