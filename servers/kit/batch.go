package kit

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"time"

	"mcptray/internal/atomicfile"
	"mcptray/internal/toolerror"
)

const (
	// maxOutages is how many items in a row may fail through no fault of their own.
	maxOutages = 3
	// lastStart is how long before its deadline a batch stops starting items.
	lastStart = 10 * time.Second
)

var outages = []toolerror.Code{toolerror.AuthExpired, toolerror.RateLimited, toolerror.UpstreamDown, toolerror.Interrupted, toolerror.Timeout}

// An Outcome is what became of one item of a batch.
type Outcome[Out any] struct {
	Result  *Out             `json:"result,omitempty"`
	Earlier bool             `json:"done_earlier,omitempty"` // an earlier call did it, so this one did not
	Error   *toolerror.Error `json:"error,omitempty"`
}

// Batch does each item in turn, with progress. The reply to a cancelled call may never be read, so
// it records each item on shelf, and for 24 hours skips an equal one in any batch. An item that may
// have taken effect, which do says with the code Interrupted, is reported and never repeated.
func Batch[Item, Out any](ctx context.Context, shelf Shelf, items []Item, do func(context.Context, Item) (Out, error)) ([]Outcome[Out], error) {
	shelf = shelf.Private(ctx)
	shelf.Prune(keptFor, math.MaxInt64)
	outcomes, seen, failing := make([]Outcome[Out], len(items)), map[string]int{}, 0
	for i, item := range items {
		encoded, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		seen[string(encoded)]++ // equal items in one batch are each done
		name := fmt.Sprintf("%.16x-%d", sha256.Sum256(encoded), seen[string(encoded)])
		deadline, _ := ctx.Deadline()
		outcomes[i], err = once(ctx, shelf, name, func() (out Out, err error) {
			if failing >= maxOutages || time.Until(deadline) < lastStart {
				return out, Fail(toolerror.NotReady, "Not tried. Repeat the same call to go on.")
			}
			if out, err = do(ctx, item); err != nil && slices.Contains(outages, classify(err).Code) {
				failing++
			} else {
				failing = 0
			}
			return out, err
		})
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		Progress(ctx, Step{Done: i + 1, Total: len(items)})
	}
	return outcomes, nil
}

// once does an item unless its record says that it was, or may have been, done.
func once[Out any](ctx context.Context, shelf Shelf, name string, do func() (Out, error)) (outcome Outcome[Out], _ error) {
	unlock, err := shelf.Lock(ctx, name)
	if err != nil {
		return outcome, err
	}
	defer unlock()
	if outcome, err = Load[Outcome[Out]](shelf, name); !errors.Is(err, fs.ErrNotExist) {
		outcome.Earlier = outcome.Result != nil
		return outcome, err
	}
	unsure := Fail(toolerror.Interrupted, "An earlier call may have done this one. Check, and if it did not, do it by itself.")
	if err := Save(shelf, name, Outcome[Out]{Error: unsure}); err != nil {
		return outcome, err
	}
	result, err := do()
	if err == nil {
		outcome.Result = &result
		return outcome, Save(shelf, name, outcome)
	}
	if outcome.Error = classify(err); outcome.Error.Code == toolerror.Interrupted || outcome.Error.Code == toolerror.Internal {
		return outcome, nil
	}
	return outcome, atomicfile.Remove(shelf.Path(name))
}
