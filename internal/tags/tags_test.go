package tags

import (
	"reflect"
	"strings"
	"testing"
)

var good = map[reflect.StructTag]Tag{
	``:                                       {},
	`json:"a"`:                               {},
	`json:"hegel"`:                           {},
	`doc:"ask hegel"`:                        {},
	`json:broken`:                            {},
	`hegel:"-"`:                              {Skip: true},
	`json:"a" hegel:"model"`:                 {Model: true},
	`hegel:"sut, shared"`:                    {Sut: true, Shared: true},
	`hegel:"gen"`:                            {Generated: true},
	`hegel:"min=-1, max = 8"`:                {Generated: true, Limits: Limits{Min: "-1", Max: "8"}},
	`hegel:"alphabet=a= ,maxlen=3"`:          {Generated: true, Limits: Limits{Alphabet: "a= ", MaxLen: "3"}},
	`hegel:"oneof=a||b,minlen=1"`:            {Generated: true, Limits: Limits{OneOf: []string{"a", "", "b"}, MinLen: "1"}},
	`hegel:"rule=Push,group=Write,weight=0"`: {Rule: "Push", Group: "Write", HasWeight: true},
	`hegel:"always,invariant=Sorted"`:        {Invariant: "Sorted", Always: true},
}

var bad = map[reflect.StructTag]string{
	`hegel:sut`:                     `write it as hegel:"`,
	`hegel: "sut"`:                  `write it as hegel:"`,
	`json:"a",hegel:"sut"`:          "only a space",
	`Hegel:"sut"`:                   "write hegel",
	`hegel:"sut" hegel:"shared"`:    "twice",
	`hegel:""`:                      "empty",
	`hegel:"min=1,"`:                "spare comma",
	`hegel:"mxa=3"`:                 "did you mean max",
	`hegel:"maxLen=3"`:              "did you mean maxlen",
	`hegel:"pattern=a"`:             "use one of",
	`hegel:"min=1,min=2"`:           "twice",
	`hegel:"min"`:                   "min=1",
	`hegel:"sut=yes"`:               "no value",
	`hegel:"sut,model"`:             "does not go with",
	`hegel:"model,shared"`:          "does not go with",
	`hegel:"-,min=1"`:               "does not go with",
	`hegel:"oneof=1|2,min=1"`:       "oneof lists",
	`hegel:"weight=2"`:              "rule=Name",
	`hegel:"always"`:                "invariant=Name",
	`hegel:"rule=A weight=2"`:       "commas",
	`hegel:"rule=A,weight=-1"`:      "1000000",
	`hegel:"rule=A,weight=1000001"`: "1000000",
}

func TestParse(t *testing.T) {
	for tag, want := range good {
		if got, err := Parse(tag); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", tag, got, err, want)
		}
	}
	for tag, want := range bad {
		if _, err := Parse(tag); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", tag, err, want)
		}
	}
}

// A tag that package reflect can see is never passed over in silence.
func FuzzParse(f *testing.F) {
	for tag := range good {
		f.Add(string(tag))
	}
	for tag := range bad {
		f.Add(string(tag))
	}
	f.Fuzz(func(t *testing.T, text string) {
		tag, err := Parse(reflect.StructTag(text))
		_, present := reflect.StructTag(text).Lookup("hegel")
		if err == nil && present == reflect.ValueOf(tag).IsZero() {
			t.Errorf("%q: got %+v", text, tag)
		}
	})
}
