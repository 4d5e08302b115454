package outline

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

// IDs are the short ids of one design's layers. A layer gets the next number when it is first
// shown, and keeps it through edits and restarts, in every copy of the server.
type IDs struct {
	Shelf kit.Shelf
	Name  string // of the design's file on it
}

func (ids IDs) load() ([]string, error) {
	known, err := kit.Load[[]string](ids.Shelf, ids.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return known, err
}

// Shorten replaces each Ref in text.
func (ids IDs) Shorten(ctx context.Context, text string) (string, error) {
	unlock, err := ids.Shelf.Lock(ctx, ids.Name)
	if err != nil {
		return "", err
	}
	defer unlock()
	known, err := ids.load()
	if err != nil {
		return "", err
	}
	numbers, before := make(map[string]int, len(known)), len(known)
	for i, id := range known {
		numbers[id] = i + 1
	}
	pieces := strings.Split(text, idMark)
	for i := 1; i < len(pieces); i += 2 {
		if numbers[pieces[i]] == 0 {
			known = append(known, pieces[i])
			numbers[pieces[i]] = len(known)
		}
		pieces[i] = "#" + strconv.Itoa(numbers[pieces[i]])
	}
	if len(known) > before {
		err = kit.Save(ids.Shelf, ids.Name, known)
	}
	return strings.Join(pieces, ""), err
}

// Resolve returns the design tool's own ids. What is not a short id is taken to be one already.
func (ids IDs) Resolve(given []string) (own []string, err error) {
	var known []string
	for _, id := range given {
		id = strings.TrimPrefix(strings.TrimSpace(id), "#")
		if number, notShort := strconv.Atoi(id); notShort == nil {
			if known == nil {
				if known, err = ids.load(); err != nil {
					return nil, err
				}
			}
			if number < 1 || number > len(known) {
				return nil, kit.Fail(toolerror.NotFound, "No answer about this design has had the id #%d. Give an id from one, with the same link.", number)
			}
			id = known[number-1]
		}
		own = append(own, id)
	}
	return own, nil
}
