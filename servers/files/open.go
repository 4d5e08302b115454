package files

import (
	"io/fs"
	"os"
)

// parent opens the folder that holds the place, one name at a time and through no link. So a
// link that is swapped in after find leads neither outside nor to a protected place.
func (p place) parent(create bool) (folder, error) {
	root, err := os.OpenRoot(p.top)
	if err != nil {
		return folder{}, &missingFolderError{p.top, err}
	}
	at := folder{root, p.top}
	for _, name := range p.names[:max(0, len(p.names)-1)] {
		if create {
			_ = at.Mkdir(name, fs.ModePerm) // entering it says what is wrong
		}
		next, err := at.enter(name)
		if _ = at.Close(); err != nil {
			return folder{}, err
		}
		at = next
	}
	return at, nil
}

// inParent runs use on the place's parent, and explains any error.
func inParent[T any](p place, create bool, use func(folder) (T, error)) (result T, _ error) {
	at, err := p.parent(create)
	if err == nil {
		defer at.Close()
		result, err = use(at)
	}
	return result, p.explain(err)
}

// inFolder runs use on the folder at the place.
func inFolder[T any](p place, use func(folder) (T, error)) (T, error) {
	return inParent(p, false, func(parent folder) (none T, _ error) {
		at, err := parent.enter(p.name())
		if err != nil {
			return none, err
		}
		defer at.Close()
		return use(at)
	})
}

// inFile runs use on the file at path, opened for reading.
func inFile[T any](f *files, path string, use func(place, file) (T, error)) (none T, _ error) {
	p, err := f.find(path, toRead)
	if err != nil {
		return none, err
	}
	return inParent(p, false, func(parent folder) (T, error) {
		opened, err := parent.open(p.name())
		if err != nil {
			return none, err
		}
		defer opened.Close()
		return use(p, opened)
	})
}
