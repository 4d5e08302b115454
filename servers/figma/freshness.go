package figma

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/internal/stash"
)

// passing reports whether err says nothing about the file or the token, and may soon be over.
func passing(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || toolerror.Is(err, toolerror.RateLimited, toolerror.UpstreamDown)
}

func (v *visit) lacksScope() bool {
	r, ok := errors.AsType[refusal](v.unchecked)
	return ok && r.lacksScope()
}

// edited reports whether a copy is known to be out of date. version is its own, if it has one.
func (v *visit) edited(label stash.Label, version string) bool {
	return v.stamp != "" && label.Stamp != v.stamp && (label.Stamp != "" || version == "" || version != v.version)
}

// due reports whether to ask Figma again for something of which there is a copy.
func (v *visit) due(label stash.Label, version string) bool {
	switch {
	case v.edited(label, version), v.refresh && label.Fetched.Before(v.began):
		return true
	case v.unchecked == nil || passing(v.unchecked) || label.Fetched.After(v.began):
		return false
	case label.Stamp != "" && !v.lacksScope(): // the check used to work, so the file may be gone
		return true
	}
	return time.Since(label.Fetched) > maxUnchecked
}

// using notes that a copy is served that may not be current. failure is why it was not renewed, or nil.
func (v *visit) using(label stash.Label, version string, failure error) {
	when := label.Fetched.Format("2 January at 15:04 MST")
	note := fmt.Sprintf("This is a copy saved %s ago, on %s", age(time.Since(label.Fetched)), when)
	switch {
	case failure != nil && v.edited(label, version):
		note += ", and the file has been edited since. Tell the user. " + reason(failure)
	case failure != nil:
		note += ", since it could not be renewed. " + reason(failure)
	case v.unchecked == nil || label.Fetched.After(v.began):
		return
	case v.lacksScope():
		note += ". Later edits cannot be noticed, because the token lacks " + metadataScope +
			". If there may be some, call again with refresh."
	default:
		note += ". Whether it was edited since could not be checked; if it may be, call again with refresh. " +
			reason(v.unchecked)
	}
	v.note(note)
}

// note adds a remark to the answer's heading, unless it has one. One is enough for a batch.
func (v *visit) note(note string) { v.remark.CompareAndSwap(nil, &note) }

func reason(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "Figma did not answer in time."
	}
	return err.Error()
}

func age(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%d seconds", int(d.Seconds()))
	case d < 2*time.Hour:
		return fmt.Sprintf("%d minutes", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d hours", int(d.Hours()))
	}
	return fmt.Sprintf("%d days", int(d.Hours()/24))
}
