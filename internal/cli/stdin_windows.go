package cli

import "os"

// polled returns stdin as it is: Windows cannot poll a pipe that was opened without that in mind.
func polled(stdin *os.File) (in *os.File, restore func()) { return stdin, func() {} }
