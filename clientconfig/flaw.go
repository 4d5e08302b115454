package clientconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/text"
)

// A Flaw is something in one entry that keeps its app from starting what was meant.
type Flaw struct {
	Kind         FlawKind
	Wrong, Right string // a key or a type, or for SplitPath the path as it should be
}

// A FlawKind is a kind of Flaw.
type FlawKind int

// The kinds.
const (
	WrongKey    FlawKind = iota + 1 // a key is misspelt, or is another app's
	NoStart                         // it has neither a command nor an address
	WrongType                       // Wrong is empty if there is none, and the app needs one
	ArgsNotList                     // its arguments are one text
	PaddedName                      // a variable's name has a blank at one end
	PaddedProgram
	SplitPath    // a path with a space is written as several arguments
	EnvNotObject // its variables are a list or a text
	NotText      // the variable Wrong has a number, a list or the like for its value
	OutsideEnv   // the variable Wrong stands beside env, and not in it
	Nested       // it is itself a list of servers
	AddressAsCommand
)

// Flaws checks an entry against what the app accepts.
func (c Client) Flaws(e Entry) (flaws []Flaw) {
	if misspelt := c.misspellings(e); len(misspelt) > 0 {
		return misspelt
	}
	entry := gjson.Parse(e.json)
	for _, key := range slices.Sorted(maps.Keys(entry.Map())) {
		if right := c.rightKey(e, key); right != "" {
			flaws = append(flaws, Flaw{WrongKey, key, right})
		}
	}
	if program := e.get("command").Str; isAddress(program) && !e.has("url") {
		return append(flaws, c.addressFlaws(e)...)
	}
	in := c.Define(e)
	_, path := e.start()
	isUnread := path != "" && !slices.Contains(c.moreKeys, strings.TrimSuffix(path, ".")) && !c.has(hasExtensions)
	isUnread = isUnread || e.get("command").IsArray()
	isExtension := c.has(hasExtensions) && (e.has("settings") || e.get("source").Str == "extension")
	if len(flaws) == 0 && (isUnread || len(in.Command) == 0 && in.URL == "" && !isExtension) {
		isList := func(key string) bool { return holdsServers(e.get(key)) }
		if !isUnread && (holdsServers(entry) || slices.ContainsFunc(serverKeys, isList)) {
			return []Flaw{{Kind: Nested}}
		}
		return []Flaw{{Kind: NoStart}}
	}
	if right := c.rightType(e); right != "" {
		flaws = append(flaws, Flaw{WrongType, e.get("type").Str, right})
	}
	if e.get("args").Type == gjson.String {
		flaws = append(flaws, Flaw{Kind: ArgsNotList})
	}
	flaws = append(flaws, c.variableFlaws(e)...)
	if program := e.get("command").Str; program != strings.TrimSpace(program) && !c.has(usesShell) {
		flaws = append(flaws, Flaw{Kind: PaddedProgram})
	}
	if from, to := SplitPathIn(in.Command); from < to {
		flaws = append(flaws, Flaw{Kind: SplitPath, Right: strings.Join(in.Command[from:to], " ")})
	}
	return flaws
}

func isAddress(word string) bool {
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

// addressFlaws are those of an entry that has an address as its command. Its type has to follow.
func (c Client) addressFlaws(e Entry) []Flaw {
	flaws := []Flaw{{Kind: AddressAsCommand}}
	given := e.get("type").Str
	meant := c.Entry(object(pair("type", encode(given)), pair("url", e.get("command").Raw)))
	if right := c.rightType(meant); right != "" {
		flaws = append(flaws, Flaw{WrongType, given, right})
	}
	return flaws
}

// variableFlaws are those in how an entry gives its variables.
func (c Client) variableFlaws(e Entry) (flaws []Flaw) {
	env := e.get("env")
	if env.Type == gjson.String || env.IsArray() && len(env.Array()) > 0 {
		return []Flaw{{Kind: EnvNotObject}}
	}
	values := env.Map()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		right := strings.TrimSpace(name)
		switch {
		case right != name && values[right].String() == "":
			flaws = append(flaws, Flaw{PaddedName, name, right})
		case values[name].Type != gjson.String && habitsOf[c.ID].needsTexts:
			flaws = append(flaws, Flaw{Kind: NotText, Wrong: name})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(gjson.Parse(e.json).Map())) {
		isVariable := key == strings.ToUpper(key) && strings.Contains(strings.Trim(key, "_"), "_")
		if isVariable && e.has("command") && !values[key].Exists() {
			flaws = append(flaws, Flaw{Kind: OutsideEnv, Wrong: key})
		}
	}
	return flaws
}

// rightType returns the type that an entry must have in the place of its own, or "" if that will do.
func (c Client) rightType(e Entry) string {
	given, hasAddress := e.get("type").Str, !e.has("command") && e.has("url")
	switch {
	case len(c.types) == 0, given == "stdio" && !hasAddress, slices.Contains(c.types, given) && !e.has("command"):
		return ""
	case given == "" && (!hasAddress || !c.has(needsType)):
		return ""
	case !hasAddress && e.has("command"):
		return "stdio"
	case !hasAddress:
		return ""
	case isSlipFor(given, "sse"), given == "" && strings.HasSuffix(e.get("url").Str, "/sse"):
		return "sse"
	}
	return c.HTTPType()
}

// SplitPathIn finds the arguments command[from:to] that lead nowhere as they are, and with spaces between them are
// the path of something. from is to if there are none.
func SplitPathIn(command []string) (from, to int) {
	const mostWords = 8
	for from := 1; from < len(command); from++ {
		if !strings.ContainsAny(command[from], `/\`) {
			continue
		}
		for to := from + 2; to <= min(len(command), from+mostWords); to++ {
			last := command[to-1]
			if last != "" && !computer.Exists(last) && computer.Exists(strings.Join(command[from:to], " ")) {
				return from, to
			}
		}
	}
	return 0, 0
}

// cause says what is wrong without quoting the file.
func (f Flaw) cause() text.Phrase {
	switch f.Kind {
	case WrongKey:
		return "this app does not know this key"
	case NoStart:
		return "this entry has neither a command nor an address"
	case WrongType:
		return "this app needs another type here"
	case ArgsNotList:
		return "the arguments must be a list in square brackets"
	case PaddedName, PaddedProgram:
		return "this has a stray space at one end"
	case EnvNotObject:
		return "the variables must be names and values in curly brackets"
	case NotText:
		return "this app needs each variable's value in quotes"
	case OutsideEnv:
		return "a variable stands outside env"
	case Nested:
		return "this is a list of servers inside the list of servers"
	case AddressAsCommand:
		return "an address belongs under url"
	case SplitPath:
	}
	return "a path with a space is cut into several arguments"
}

// noteFlaws gives the notes of an entry's flaws, with the edits that mend them.
func (d *jsonDocument) noteFlaws(c Client, entry hujson.ObjectMember) (notes []note) {
	for _, flaw := range c.Flaws(d.entry(&entry.Value)) {
		n := note{at: entry.Name.StartOffset, cause: flaw.cause(), edits: d.mendFlaw(&entry.Value, flaw), ofEntry: true}
		if len(n.edits) > 0 {
			n.at = n.edits[0].from
		}
		notes = append(notes, n)
	}
	return notes
}

// mendFlaw gives nil if only the user can.
func (d *jsonDocument) mendFlaw(entry *hujson.Value, flaw Flaw) []edit {
	args := member(entry, "args")
	switch flaw.Kind {
	case WrongKey:
		return rename(entry, flaw.Wrong, flaw.Right)
	case AddressAsCommand:
		return rename(entry, "command", "url")
	case PaddedName:
		return rename(member(entry, "env"), flaw.Wrong, flaw.Right)
	case PaddedProgram:
		program := member(entry, "command")
		return []edit{replace(program, encode(strings.TrimSpace(d.textOf(program))))}
	case WrongType:
		if given := member(entry, "type"); given != nil {
			return []edit{replace(given, encode(flaw.Right))}
		}
		return d.insert(entry, pair("type", encode(flaw.Right)))
	case ArgsNotList:
		if words := plainWords(d.textOf(args)); words != nil {
			return []edit{replace(args, list(words))}
		}
	case SplitPath:
		command := d.entry(entry).Command()
		from, to := SplitPathIn(command)
		if words := elements(args); len(words) == len(command)-1 {
			return []edit{{words[from-1].StartOffset, words[to-2].EndOffset, encode(flaw.Right)}}
		}
	case NotText:
		value := member(member(entry, "env"), flaw.Wrong)
		if value != nil && strings.ContainsRune("0tf", rune(value.Value.Kind())) { // a number, true or false
			return []edit{replace(value, encode(d.raw(value)))}
		}
	case NoStart, EnvNotObject, OutsideEnv, Nested:
	}
	return nil
}

func rename(object *hujson.Value, was, now string) []edit {
	i := indexOf(object, was)
	if i < 0 {
		return nil
	}
	return []edit{replace(&members(object)[i].Name, encode(now))}
}
