package figma

// Patience lets a test wait less.
var Patience = &patience
