package figfile

import (
	"bytes"
	"os"
	"runtime"
)

// maxInMemory is the largest message that needs no room on the disk.
const maxInMemory = 16 << 20

// A spool keeps an unpacked message: in memory while it is small, and then in a file that goes when the spool does.
type spool struct {
	folder string
	size   int64
	memory []byte
	file   *os.File
}

func (s *spool) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	switch {
	case s.size > maxUnpacked:
		return 0, ErrTooLarge
	case s.size <= maxInMemory:
		s.memory = append(s.memory, data...)
		return len(data), nil
	case s.file == nil:
		if err := s.spill(); err != nil {
			return 0, err
		}
	}
	return s.file.Write(data)
}

func (s *spool) spill() error {
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.folder, "unpacked-")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name()) // so that it goes with the process; Windows refuses, until it is closed
	runtime.AddCleanup(s, func(file *os.File) {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}, file)
	_, err = file.Write(s.memory)
	s.file, s.memory = file, nil
	return err
}

func (s *spool) ReadAt(into []byte, offset int64) (int, error) {
	if s.file == nil {
		return bytes.NewReader(s.memory).ReadAt(into, offset)
	}
	defer runtime.KeepAlive(s)
	return s.file.ReadAt(into, offset)
}
