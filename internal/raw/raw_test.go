package raw

import (
	"reflect"
	"testing"
)

func TestWritesReachUnexportedFields(t *testing.T) {
	var pair struct {
		a int8
		b string
	}
	b := reflect.TypeOf(pair).Field(1)
	*As[int8](OfValue(reflect.ValueOf(&pair).Elem())) = -3
	Of(&pair).Add(b.Offset).Value(b.Type).SetString("x")
	if pair.a != -3 || pair.b != "x" {
		t.Errorf("got %+v", pair)
	}
}
