package desktop

import (
	"context"
	"errors"
	"net/url"
	"os"

	"mcptray/internal/base/procgroup"
)

var errNotWeb = errors.New("not a web address")

// Browse opens a page in the user's browser, or with the program that BROWSER names. It refuses anything but a web
// address, since the system would as gladly run a file.
func Browse(address string) error {
	page, err := url.Parse(address)
	if err != nil || page.Hostname() == "" || page.Scheme != "https" && page.Scheme != "http" {
		return errNotWeb
	}
	if browser := os.Getenv("BROWSER"); browser != "" && start(browser, page.String()) == nil {
		return nil
	}
	return openPage(page.String())
}

// start does not wait, since the program may be the browser itself.
func start(program, page string) error {
	cmd := procgroup.Command(context.Background(), program, page)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
