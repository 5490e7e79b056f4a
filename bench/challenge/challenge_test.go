package challenge

import "testing"

func TestEveryProblemShrinksToItsMinimum(t *testing.T) {
	const seeds = 5
	for _, p := range Problems {
		t.Run(p.Name, func(t *testing.T) {
			score, err := p.Measure(1, seeds)
			if err != nil {
				t.Fatal(err)
			}
			if score.Reached != seeds {
				t.Errorf("%d seeds failed and %d reached %s; one ended at %s", score.Found, score.Reached, p.Minimum, score.Miss)
			}
		})
	}
}
