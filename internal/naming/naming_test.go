package naming

import (
	"strings"
	"testing"
)

func TestRoles(t *testing.T) {
	for method, want := range map[string]Name{
		"Rule_Push":                {Role: Rule, Bare: "Push"},
		"Rule_Write_Push":          {Role: Rule, Bare: "Push", Group: "write"},
		"Invariant_Sorted":         {Role: Invariant, Bare: "Sorted"},
		"Invariant_Size_Matches":   {Role: Invariant, Bare: "Size_Matches"},
		"Invariant_AlwaysPositive": {Role: Invariant, Bare: "AlwaysPositive"},
		"Invariant_Always_Sorted":  {Role: Invariant, Bare: "Sorted", Always: true},
		"Pre_Pop":                  {Role: Pre, Bare: "Pop"},
		"Gen_Pop":                  {Role: Gen, Bare: "Pop"},
		"Post_Pop":                 {Role: Post, Bare: "Pop"},
		"Ready_Pop":                {Role: Ready, Bare: "Pop"},
		"Setup":                    {Role: Setup, Bare: "Setup"},
		"Teardown":                 {Role: Teardown, Bare: "Teardown"},
	} {
		if got, err := Parse(method); got != want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", method, got, err, want)
		}
	}
}

func TestHelpersArePlain(t *testing.T) {
	for method := range strings.FieldsSeq(`Rule Rules Ruler Invariants Prepare Prefix Generate Get_X Read_All PostOrder
		ReadyQueue Ready Post Run_X Role_Admin Rune_At Variant_A Per_Key Posts_List SetupDB setup teardown ruleCount _ _x`) {
		if got, err := Parse(method); got != (Name{Bare: method}) || err != nil {
			t.Errorf("%s: got %+v, %v", method, got, err)
		}
	}
}

func TestNearMissesNameTheMend(t *testing.T) {
	for method, mend := range map[string]string{
		"RulePush": "Rule_Push", "Rules_Push": "Rule_Push", "RULE_Push": "Rule_Push", "rule_Push": "Rule_Push",
		"Ruel_Push": "Rule_Push", "RuleWrite_Push": "Rule_Write_Push", "Rule_A_B_C": "Rule_A_BC",
		"Rule_": "Rule_Name", "Rule__X": "Rule_Name", "Rule_X_": "Rule_Name",
		"Invarient_X": "Invariant_X", "Invariants_X": "Invariant_X", "InvariantSorted": "Invariant_Sorted",
		"InvariantAlwaysSorted": "Invariant_Always_Sorted", "Invariant_always_X": "Invariant_Always_X",
		"Invariant_Awlays_X": "Invariant_Always_X", "Invariant_Always": "Invariant_Always_Name",
		"Pre_Write_Push": "Pre_Push", "pre_Push": "Pre_Push", "Precondition_Push": "Pre_Push",
		"SetUp": "Setup", "TearDown": "Teardown", "Tear_Down": "Teardown",
	} {
		_, err := Parse(method)
		if err == nil || !strings.Contains(err.Error(), "method "+method) || !strings.Contains(err.Error(), " "+mend) {
			t.Errorf("%s: got %v, want the mend %s", method, err, mend)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Rule_Write_Push")
	f.Add("Invariant_Always_X")
	f.Fuzz(func(t *testing.T, method string) {
		name, err := Parse(method)
		if err == nil && (!strings.HasSuffix(method, name.Bare) || name.Role != Plain && name.Bare == "") {
			t.Errorf("%q: got %+v", method, name)
		}
	})
}
