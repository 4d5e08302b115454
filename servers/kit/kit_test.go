package kit_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcptray/internal/testbed"
	"mcptray/servers/kit"
)

func TestAFaultFailsOneCallAndShowsOnlyInTheLog(t *testing.T) {
	type input struct {
		Fault string `json:"fault"`
	}
	d := &kit.Description{Kind: "demo", Register: func(s *kit.Server, cfg kit.Config) {
		kit.AddTool(s, kit.Tool{Name: "try", Deadline: 50 * time.Millisecond}, func(ctx context.Context, in input) (string, error) {
			switch in.Fault {
			case "panic":
				panic("inner workings " + cfg.Token)
			case "error":
				return "", errors.New("inner workings")
			case "hang":
				<-ctx.Done()
				return "", ctx.Err()
			}
			return "fine", nil
		})
	}}
	path := filepath.Join(testbed.TempDir(t), "log")
	log, err := os.Create(path)
	testbed.Must(t, err)
	defer log.Close()
	client := testbed.Serve(t, d, kit.Config{Token: "made-up-token"}, log)
	for fault, code := range map[string]string{"panic": "INTERNAL", "error": "INTERNAL", "hang": "TIMEOUT"} {
		got := client.Fail("try", `{"fault":"`+fault+`"}`)
		testbed.Holds(t, got, `"code":"`+code+`"`)
		testbed.Lacks(t, got, "inner workings")
	}
	testbed.Holds(t, client.Call("try", `{"fault":"private argument"}`), "fine")
	testbed.Holds(t, testbed.ReadFile(t, path), "panic: inner workings [hidden]", `"tool":"try"`)
	testbed.Lacks(t, testbed.ReadFile(t, path), "private argument")
}
