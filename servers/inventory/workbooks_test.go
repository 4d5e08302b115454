package inventory

import (
	"path/filepath"
	"testing"

	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
	"mcptray/servers/kit"
)

func TestEveryKindOfWorkbookGivesTheSameStock(t *testing.T) {
	for _, name := range []string{"stock.xlsx", "stock.xls", "stock.ods"} {
		path, err := filepath.Abs("../internal/office/testdata/" + name)
		testbed.Must(t, err)
		client := serve(t, kit.Config{DataDir: testbed.TempDir(t), Settings: definition.Settings{"stock": {path}}})
		testbed.Holds(t, client.Call("query_inventory", `{"sku":"M1"}`), "马克杯", `"stock":120`, `"stock":35`, ":155", "14.50")
	}
}
