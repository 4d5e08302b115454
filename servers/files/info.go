package files

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/djherbis/times"
	"github.com/gabriel-vasile/mimetype"
)

func (f *files) info(_ context.Context, in fileInput) (string, error) {
	p, err := f.find(in.Path, toRead)
	if err != nil {
		return "", err
	}
	return inParent(p, false, func(parent folder) (string, error) {
		info, err := parent.Lstat(p.name())
		if err != nil {
			return "", err
		}
		dates, kind := times.Get(info), ""
		if !onlyInCloud(parent, p.name()) {
			if opened, err := parent.open(p.name()); err == nil { // what cannot be opened has its other details still
				defer opened.Close()
				if fuller, err := times.StatFile(opened.File); err == nil { // Linux tells the birth only this way
					dates = fuller
				}
				head, _ := opened.head()
				kind, _, _ = strings.Cut(mimetype.Detect(head).String(), ";")
			}
		}
		lines := []string{fmt.Sprint("size: ", info.Size())}
		if dates.HasBirthTime() {
			lines = append(lines, "created: "+dates.BirthTime().Format(time.RFC3339))
		}
		lines = append(lines,
			"modified: "+info.ModTime().Format(time.RFC3339), "accessed: "+dates.AccessTime().Format(time.RFC3339),
			fmt.Sprint("isDirectory: ", info.IsDir()), fmt.Sprint("isFile: ", !info.IsDir() && info.Mode()&special == 0),
			fmt.Sprintf("permissions: %03o", info.Mode().Perm()))
		if kind != "" {
			lines = append(lines, "type: "+kind)
		}
		return strings.Join(lines, "\n"), nil
	})
}
