package kit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"math"

	"mcptray/internal/toolerror"
)

// An Outcome is what became of one item of a batch.
type Outcome[Out any] struct {
	Result  *Out             `json:"result,omitempty"`
	Earlier bool             `json:"done_earlier,omitempty"` // an earlier call did it, so this one did not
	Error   *toolerror.Error `json:"error,omitempty"`
}

// Batch does each item in turn, with progress. The reply to a cancelled call may never be read,
// so it records on shelf how far it got: for 24 hours, the same items again skip what was done.
// An item that was under way when its call ended is reported, and never repeated blindly.
func Batch[Item, Out any](ctx context.Context, shelf Shelf, items []Item, do func(context.Context, Item) (Out, error)) ([]Outcome[Out], error) {
	encoded, err := json.Marshal(items)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(encoded)
	name := hex.EncodeToString(sum[:16])
	shelf.Prune(keptFor, math.MaxInt64)
	unlock, err := shelf.Lock(ctx, name)
	if err != nil {
		return nil, err
	}
	defer unlock()
	outcomes, err := Load[[]Outcome[Out]](shelf, name)
	if errors.Is(err, fs.ErrNotExist) {
		outcomes, err = make([]Outcome[Out], len(items)), nil
	}
	for i := 0; i < len(outcomes) && err == nil; i++ {
		outcome := &outcomes[i]
		outcome.Earlier = outcome.Result != nil
		if err = ctx.Err(); err != nil || outcome.Earlier || outcome.Error != nil && outcome.Error.Code == toolerror.Interrupted {
			continue
		}
		outcome.Error = Fail(toolerror.Interrupted, "An earlier call ended while doing this one, and it may have taken effect. Check, and if it did not, do it by itself.")
		if err = Save(shelf, name, outcomes); err != nil {
			break
		}
		switch result, err := do(ctx, items[i]); {
		case err == nil:
			outcome.Result, outcome.Error = &result, nil
		case ctx.Err() == nil:
			outcome.Error = classify(err)
		}
		err = errors.Join(Save(shelf, name, outcomes), ctx.Err())
		Progress(ctx, Step{Done: i + 1, Total: len(items)})
	}
	return outcomes, err
}
