package files

import "io"

// blocks hold converted text. A single slice would take three times the text's size at the moment that it grows.
type blocks struct {
	full [][]byte // of blockSize each
	last []byte
}

func (b *blocks) size() int64 { return int64(len(b.full))*blockSize + int64(len(b.last)) }

func (b *blocks) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if len(b.last) == blockSize {
			b.full, b.last = append(b.full, b.last), make([]byte, 0, blockSize)
		}
		n := min(len(rest), blockSize-len(b.last))
		b.last, rest = append(b.last, rest[:n]...), rest[n:]
	}
	return len(p), nil
}

func (b *blocks) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		if at >= b.size() {
			return n, io.EOF
		}
		block := b.last
		if index := at / blockSize; index < int64(len(b.full)) {
			block = b.full[index]
		}
		n += copy(p[n:], block[at%blockSize:])
	}
	return n, nil
}
