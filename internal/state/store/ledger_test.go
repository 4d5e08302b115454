package store_test

import (
	"os"
	"testing"

	"mcptray/internal/state/store"
	"mcptray/internal/testbed"
)

func TestALedgerIsWrittenOnlyIfItHasChanged(t *testing.T) {
	s := newStore(t)
	ledger, err := s.Ledger("cursor")
	testbed.Must(t, err)
	testbed.Must(t, s.SaveLedger("cursor", ledger))
	if _, err := os.Stat(s.LedgerFile("cursor")); err == nil {
		t.Error("an empty ledger was written")
	}

	ledger.Known["notes"] = store.Known{Digest: "1"}
	save := func() os.FileInfo {
		testbed.Must(t, s.SaveLedger("cursor", ledger))
		info, err := os.Stat(s.LedgerFile("cursor"))
		testbed.Must(t, err)
		os.SameFile(info, info) // Windows learns which file this is at the first comparison
		return info
	}
	if first, second := save(), save(); !os.SameFile(first, second) {
		t.Error("the same ledger was written again")
	}
}

func TestOnlyAWholeLedgerCountsAsSealed(t *testing.T) {
	s := newStore(t)
	if !s.LedgerIsSealed("cursor") {
		t.Error("a missing ledger has something to seal")
	}
	for content, want := range map[string]bool{
		`{"sealed": true}`: true, `{"sealed": true, "known": {`: false, `{"known": {"sealed": true}}`: false, ``: false,
	} {
		testbed.WriteFile(t, s.LedgerFile("cursor"), content)
		if got := s.LedgerIsSealed("cursor"); got != want {
			t.Errorf("%q: sealed is %v", content, got)
		}
	}
}

func TestOldItemsAreNotedAgainOnceTheFirstReleaseHasListedMore(t *testing.T) {
	s := newStore(t)
	atFirst := s.OldItemsNoted()
	s.MarkOldItemsNoted()
	afterwards := s.OldItemsNoted()
	testbed.WriteFile(t, s.OldVaultFile(), "[]")
	if withList := s.OldItemsNoted(); atFirst || !afterwards || withList {
		t.Errorf("noted at first: %v, afterwards: %v, with a new list: %v", atFirst, afterwards, withList)
	}
}
