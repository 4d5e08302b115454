package convert

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcptray/servers/figma/internal/design"
)

// A sharedRecord is a component, a set of them, a style, a variable or a collection.
type sharedRecord struct {
	Type, Name, SortPosition       string
	Description, SymbolDescription string
	Key, Version, ComponentKey     string
	IsStateGroup, IsSoftDeleted    bool

	VariableSetModes   []mode
	VariableSetID      reference
	VariableScopes     []string
	VariableDataValues struct {
		Entries []struct {
			ModeID       guid
			VariableData variableData
		}
	}
	CodeSyntax struct {
		Entries []struct{ Platform, Value string }
	}

	place int32
}

type mode struct {
	ID                 guid
	Name, SortPosition string
}

type collection struct {
	*design.Collection
	modes []guid
}

func (f *File) readLibrary(ctx context.Context, places []int32) error {
	f.library = design.Library{
		Components: map[string]design.Component{}, Sets: map[string]design.Component{}, Styles: map[string]design.Component{},
	}
	var variables []*sharedRecord
	for _, place := range places {
		r := &sharedRecord{place: place}
		if err := cmp.Or(ctx.Err(), decode(f, place, r)); err != nil {
			return err
		}
		if r.Key != "" {
			f.byAsset[asset{r.Key, r.Version}], f.byAsset[asset{Key: r.Key}] = place, place
		}
		id := f.entries[place].guid.String()
		about := design.Component{Key: r.ComponentKey, Name: r.Name, Description: cmp.Or(r.SymbolDescription, r.Description)}
		switch {
		case r.Type == "VARIABLE":
			variables = append(variables, r)
		case r.Type == "VARIABLE_SET":
			f.addCollection(r)
		case r.Type == "SYMBOL":
			about.Set = f.entries[place].parent.String()
			f.library.Components[id] = about
		case r.IsStateGroup:
			f.library.Sets[id] = about
		default:
			f.library.Styles[id] = about
		}
	}
	f.addVariables(variables)
	return nil
}

// find returns the place of what a reference names. A library's may be here in another version.
func (f *File) find(r *reference) (place int32, ok bool) {
	switch {
	case r == nil:
		return 0, false
	case r.AssetRef.Key == "" && r.GUID != nil:
		place, ok = f.byGUID[*r.GUID]
		return place, ok
	}
	place, ok = f.byAsset[r.AssetRef]
	if !ok {
		place, ok = f.byAsset[asset{Key: r.AssetRef.Key}]
	}
	return place, ok
}

// collection returns nil for one that the file lacks.
func (f *File) collection(r *reference) *collection {
	if place, ok := f.find(r); ok {
		return f.sets[place]
	}
	return nil
}

func (f *File) addCollection(r *sharedRecord) {
	const maxModes = 200 // Figma allows 40
	if len(r.VariableSetModes) == 0 || len(r.VariableSetModes) > maxModes {
		return
	}
	slices.SortStableFunc(r.VariableSetModes, func(a, b mode) int { return strings.Compare(a.SortPosition, b.SortPosition) })
	c := &collection{Collection: &design.Collection{Name: r.Name}}
	for _, m := range r.VariableSetModes {
		c.modes, c.Modes = append(c.modes, m.ID), append(c.Modes, m.Name)
	}
	f.sets[r.place] = c
	if !r.IsSoftDeleted {
		f.variables.Collections = append(f.variables.Collections, c.Collection)
	}
}

// addVariables leaves a deleted variable out of its collection's list, though layers may still use it.
func (f *File) addVariables(records []*sharedRecord) {
	f.variables.ByID = map[string]*design.Variable{}
	records = slices.DeleteFunc(records, func(r *sharedRecord) bool { return f.collection(&r.VariableSetID) == nil })
	slices.SortStableFunc(records, func(a, b *sharedRecord) int { return strings.Compare(a.SortPosition, b.SortPosition) })
	made := make([]*design.Variable, len(records))
	for i, r := range records {
		c := f.collection(&r.VariableSetID)
		made[i] = &design.Variable{
			Name: r.Name, Description: r.Description, Scopes: r.VariableScopes,
			Collection: c.Collection, Values: make([]design.Value, len(c.modes)),
		}
		for _, syntax := range r.CodeSyntax.Entries {
			if syntax.Platform == "WEB" {
				made[i].WebName = syntax.Value
			}
		}
		f.variables.ByID[f.entries[r.place].guid.String()] = made[i]
		if !r.IsSoftDeleted {
			c.Variables = append(c.Variables, made[i])
		}
	}
	for i, r := range records { // now that every alias has something to point at
		modes := f.collection(&r.VariableSetID).modes
		for _, e := range r.VariableDataValues.Entries {
			if m := slices.Index(modes, e.ModeID); m >= 0 {
				value := e.VariableData.Value
				_, alias := f.variable(&e.VariableData)
				made[i].Values[m] = design.Value{
					Alias: alias, Color: value.ColorValue, Number: value.FloatValue, Text: value.TextValue, Flag: value.BoolValue,
				}
			}
		}
	}
}
