package graph

import "os"

// release lets go of a file that bbolt may have left open and locked.
func release(file *os.File) { _ = file.Close() }
