package graph

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strconv"

	"go.etcd.io/bbolt"
)

// format is the version of the file that this program writes, and the newest that it reads.
const format = 1

// The buckets of the file. An id only ever rises, and an entity gets a new one at each change.
const (
	aboutBucket     = "about"     // "state" → state
	entitiesBucket  = "entities"  // id → Entity
	namesBucket     = "names"     // a name's digest → its entity's id
	relationsBucket = "relations" // id → Relation
	endsBucket      = "ends"      // the digests of a name and of a relation that has it → that relation's id
	straysBucket    = "strays"    // a name's digest → the name, if it began a relation with no entity at either end
	textBucket      = "text"      // id / pageSize → page
	historyBucket   = "history"   // id → Change
	seenBucket      = "seen"      // an origin's place → the digests of all that it has had
)

var stateKey = []byte("state")

// state is what is known of the memory as a whole.
type state struct {
	Format int `json:"format"`
	Counts
	Edits   int               `json:"edits"` // it rises with each change that did not come from an origin
	Origins map[string]origin `json:"origins,omitempty"`
}

func createBuckets(tx *bbolt.Tx) error {
	for _, name := range []string{
		aboutBucket, entitiesBucket, namesBucket, relationsBucket, endsBucket,
		straysBucket, textBucket, historyBucket, seenBucket,
	} {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(aboutBucket)).Put(stateKey, encode(state{Format: format}))
}

// An ID names an entity until it next changes.
type ID uint64

func (id ID) key() []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

func idOf(key []byte) ID { return ID(binary.BigEndian.Uint64(key)) }

// digest stands for some texts in a key, which could not hold a long one.
func digest(texts ...string) []byte {
	var joined []byte
	for _, text := range texts {
		joined = strconv.AppendInt(joined, int64(len(text)), 10)
		joined = append(append(joined, ':'), text...)
	}
	sum := sha256.Sum256(joined)
	return sum[:12]
}

func (r Relation) keyAt(end string) []byte {
	return slices.Concat(digest(end), digest(r.From, r.To, r.Type))
}

func encode[T any](record T) []byte {
	data, _ := json.Marshal(record) // each is plain data
	return data
}

func decode[T any](data []byte) (record T) {
	if err := json.Unmarshal(data, &record); err != nil {
		panic(err) // see withFile
	}
	return record
}
