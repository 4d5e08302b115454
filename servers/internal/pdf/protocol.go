package pdf

// A Reader and an engine exchange JSON values on the engine's input and output. The engine says that it is ready.
// Then, for each request, it sends replies until one is the last. It knows a file only by the blocks that it asks for.

// engineFlag starts this program as an engine. Its value is the folder for the compiled code.
const engineFlag = "--pdf-engine="

const blockSize = 64 << 10

type request struct {
	Size    int64
	Pages   []Range
	Picture bool
}

type replyKind string

const (
	ready     replyKind = "ready"
	needBlock replyKind = "need block" // answered with the bytes from Offset
	pageBegun replyKind = "page begun"
	pageDone  replyKind = "page done"
	finished  replyKind = "finished" // the last
)

type reply struct {
	Kind    replyKind
	Offset  int64   `json:",omitzero"`
	Page    int     `json:",omitzero"`
	Text    string  `json:",omitzero"`
	Picture Picture `json:",omitzero"`
	Failure *Error  `json:",omitzero"`
}
