package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"mcptray/internal/text"
)

// A Day is a date as the number yyyymmdd, or zero for none. It is the day as written, in whatever time zone that was.
type Day int

// DayOf returns the day of t.
func DayOf(t time.Time) Day { return Day(t.Year()*10000 + int(t.Month())*100 + t.Day()) }

// Time is the start of the day in UTC.
func (d Day) Time() time.Time {
	return time.Date(int(d/10000), time.Month(d/100%100), int(d%100), 0, 0, 0, 0, time.UTC)
}

func (d Day) String() string { return d.Time().Format(time.DateOnly) }

// MarshalText writes the day in ISO form.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// ParseDay reads a date that can be read in only one way, and otherwise gives zero.
func ParseDay(s string) Day {
	if days := parseDate(withoutTime(s)).different(); len(days) == 1 {
		return days[0]
	}
	return 0
}

// dateReadings are what a cell means in each of datesSetting's orders.
type dateReadings [3]Day

func (d dateReadings) different() (days []Day) {
	for _, day := range d {
		if day != 0 && !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	return days
}

// readDates reads each cell in the one way that it can be. For one like 01/02/2026, the order is the
// one that was chosen, or else the one that the rest of its column shows.
func (r *reader) readDates() error {
	for _, c := range r.columns {
		if c.Kind != Date {
			continue
		}
		readings := make([]dateReadings, len(c.values))
		for id, value := range c.values {
			readings[id] = parseDate(value)
		}
		orders := likelyOrders(readings)
		for order, choice := range datesSetting.Choices {
			if choice.Value == r.given(datesSetting.Key) {
				r.offer(datesSetting, choice.Value, "")
				orders = []int{order}
			}
		}
		for id, all := range readings {
			var likely dateReadings
			for _, order := range orders {
				likely[order] = all[order]
			}
			if strings.Contains(c.values[id], ".") && likely[0] != 0 { // no language puts the month first with points
				likely[1] = 0
			}
			days := cmp.Or(likely, all).different()
			if len(days) > 1 {
				r.offer(datesSetting, "", c.values[id])
				where := Fault{r.rows[c.first(id)], c, c.values[id], "“%s” could be"}
				return r.undecided(datesSetting.Key, text.T("%s %s or %s.", where, text.Date(days[0].Time()), text.Date(days[1].Time())))
			}
			c.days = append(c.days, append(days, 0)[0])
		}
	}
	return nil
}

// likelyOrders are those that read every date. In 15/03/26 the year could be at either end, so an
// order that keeps to the last ten years and the next one comes before any other.
func likelyOrders(readings []dateReadings) []int {
	var possible, recent []int
	now := DayOf(time.Now()) / 10000
	for order := range len(dateReadings{}) {
		unread := func(all dateReadings) bool { return all != dateReadings{} && all[order] == 0 }
		distant := func(all dateReadings) bool {
			year := all[order] / 10000
			return len(all.different()) > 1 && (year < now-10 || year > now+1)
		}
		if !slices.ContainsFunc(readings, unread) {
			if possible = append(possible, order); !slices.ContainsFunc(readings, distant) {
				recent = append(recent, order)
			}
		}
	}
	if recent == nil {
		return possible
	}
	return recent
}

// withoutTime cuts off a time of day.
func withoutTime(cell string) string {
	if date, _, found := strings.Cut(cell, ":"); found {
		return cmp.Or(strings.TrimRight(strings.TrimRight(date, digits), " ,T"), cell)
	}
	return cell
}

var (
	monthNames  = strings.Fields("january february march april may june july august september october november december")
	dayNames    = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	dateFillers = strings.Fields("st nd rd th of at")
)

// dateParts splits a date into its numbers, and the month if that is a word. It gives no numbers for any other text.
func dateParts(cell string) (numbers []string, month int) {
	cell = strings.ToLower(width.Fold.String(cell))
	for word := range strings.FieldsFuncSeq(cell, func(r rune) bool { return !unicode.IsLetter(r) || unicode.Is(unicode.Han, r) }) {
		abbreviates := func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) }
		if i := slices.IndexFunc(monthNames, abbreviates); i >= 0 && month == 0 {
			month = i + 1
		} else if !slices.ContainsFunc(dayNames, abbreviates) && !slices.Contains(dateFillers, word) {
			return nil, 0
		}
	}
	return strings.FieldsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }), month
}

func parseDate(cell string) dateReadings {
	n, month := dateParts(cell[:min(len(cell), 80)])
	sure := func(day Day) dateReadings { return dateReadings{day, day, day} }
	switch {
	case month > 0 && len(n) == 2 && len(n[0]) == 4:
		return sure(makeDay(n[0], strconv.Itoa(month), n[1]))
	case month > 0 && len(n) == 2:
		return sure(makeDay(n[1], strconv.Itoa(month), n[0]))
	case month > 0 || len(n) == 0:
	case len(n) == 1 && (len(n[0]) == 8 || len(n[0]) == 14):
		return sure(makeDay(n[0][:4], n[0][4:6], n[0][6:8]))
	case len(n) <= 2 && len(n[0]) == 5 && n[0] > "3" && n[0] < "6": // Excel's count of days, from 1982 to 2064
		days, _ := strconv.Atoi(n[0])
		return sure(DayOf(time.Date(1899, 12, 30+days, 0, 0, 0, 0, time.UTC)))
	case len(n) == 3 && (len(n[0]) == 4 || strings.Contains(cell, "年")):
		return sure(makeDay(n[0], n[1], n[2]))
	case len(n) == 3:
		return dateReadings{makeDay(n[2], n[1], n[0]), makeDay(n[2], n[0], n[1]), makeDay(n[0], n[1], n[2])}
	}
	return dateReadings{}
}

// makeDay gives zero for a day that does not exist.
func makeDay(year, month, day string) Day {
	layout := "2006 1 2"
	if len(year) == 2 {
		layout = "06 1 2"
	}
	t, err := time.Parse(layout, year+" "+month+" "+day)
	if err != nil || t.Year() < 1900 || t.Year() > 2199 {
		return 0
	}
	return DayOf(t)
}
