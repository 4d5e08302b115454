package definition

import (
	"strconv"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// Bounds are the least and the most that a number may be. Either may be nil.
type Bounds struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Digits writes a number as a person would, with no exponent.
func Digits(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// Request asks for a number within the bounds.
func (b Bounds) Request() string {
	switch {
	case b.Min != nil && b.Max != nil:
		return text.T("Give a number from %s to %s.", Digits(*b.Min), Digits(*b.Max))
	case b.Min != nil:
		return text.T("Give a number of at least %s.", Digits(*b.Min))
	case b.Max != nil:
		return text.T("Give a number of at most %s.", Digits(*b.Max))
	}
	return text.T("Give a number.")
}

// check refuses a comma, which is a decimal point to some people and parts thousands for others.
func (b Bounds) check(label text.Phrase, value string) error {
	number, err := strconv.ParseFloat(value, 64)
	next := b.Request()
	switch {
	case err != nil || strings.Trim(value, "-.0123456789") != "":
		next = text.T("%s %s", next, text.T("Write it in digits, with no commas or spaces."))
	case (b.Min == nil || number >= *b.Min) && (b.Max == nil || number <= *b.Max):
		return nil
	}
	return health.Invalid(text.T("“%s” cannot be %s.", label, value), next)
}
