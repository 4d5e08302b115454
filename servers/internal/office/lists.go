package office

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	listLevels = 10
	maxPattern = 256
)

// A listLevel says how the items at one depth of a list are numbered.
type listLevel struct {
	start     int
	numerals  string // by Word's names, such as "lowerRoman" or "bullet"
	pattern   string // such as "%1.%2", where %1 is the number at the top level
	style     string // of its paragraphs
	legal     bool   // all its numbers are in digits
	continues bool   // an item above it does not start it again
}

// A counter has the latest number at each level of a list.
type counter struct {
	numbers [listLevels]int
	begun   [listLevels]bool
}

// restart makes start the next number at a depth.
func (c *counter) restart(depth, start int) { c.numbers[depth], c.begun[depth] = start-1, true }

// next counts an item, and gives its label with a space after it, or "".
func (c *counter) next(levels *[listLevels]listLevel, depth int) string {
	for i, level := range levels {
		switch {
		case i > depth:
			c.begun[i] = c.begun[i] && level.continues
		case !c.begun[i]:
			c.numbers[i], c.begun[i] = level.start, true
		case i == depth:
			c.numbers[i]++
		}
	}
	own := levels[depth]
	if own.numerals == "bullet" || len(own.pattern) > maxPattern {
		return "- "
	}
	label := own.pattern
	for i := depth; i >= 0; i-- {
		numerals := levels[i].numerals
		if own.legal {
			numerals = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(c.numbers[i], numerals))
	}
	if label == "" {
		return ""
	}
	return label + " "
}

func indentation(depth int) string { return strings.Repeat("  ", depth) }

// numeralSeries are the numerals that have one sign for each number, from 1.
var numeralSeries = map[string]string{
	"ideographTraditional":         "甲乙丙丁戊己庚辛壬癸",
	"decimalEnclosedCircle":        "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
	"decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}

// numeral writes a number. Numerals that it does not know come as digits.
func numeral(n int, numerals string) string {
	series := []rune(numeralSeries[numerals])
	switch {
	case numerals == "none":
		return ""
	case numerals == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case n < 1 || n > 999:
	case n <= len(series):
		return string(series[n-1])
	case numerals == "lowerLetter":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case numerals == "lowerRoman":
		return roman(n)
	case strings.HasPrefix(numerals, "upper"):
		return strings.ToUpper(numeral(n, "lower"+numerals[len("upper"):]))
	case n < 100 && strings.Contains(numerals, "eseCounting"): // Chinese, Japanese or Taiwanese
		return chinese(n)
	}
	return strconv.Itoa(n)
}

func roman(n int) (text string) {
	signs := strings.Fields("cm d cd c xc l xl x ix v iv i")
	for i, value := range []int{900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		text += strings.Repeat(signs[i], n/value)
		n %= value
	}
	return text
}

// chinese writes a number from 1 to 99.
func chinese(n int) string {
	digits := []string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	switch tens := n / 10; tens {
	case 0:
		return digits[n]
	case 1:
		return "十" + digits[n%10]
	default:
		return digits[tens] + "十" + digits[n%10]
	}
}
