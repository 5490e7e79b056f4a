package values

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

var (
	// Times lie in the years that RFC 3339 can write, in any of the zones.
	latest   = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)
	simplest = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()

	zones = [...]*time.Location{time.FixedZone("", 5*3600+1800), time.FixedZone("", -8*3600)}
)

// utcShare is how many times are in UTC for each one in another of the zones.
const utcShare = 14

func timeFiller(t reflect.Type, l tags.Limits) (Filler, error) {
	if err := allow(t, l, "min", "max", "oneof"); err != nil {
		return nil, err
	}
	if l.OneOf != nil {
		return oneOf(t, l.OneOf, parseTime, store[time.Time])
	}
	lo, hi := time.Time{}, latest
	if err := bounds(l, parseTime, &lo, &hi); err != nil {
		return nil, err
	}
	if lo.After(hi) {
		return nil, crossed("min", lo.Format(time.RFC3339Nano), "max", hi.Format(time.RFC3339Nano))
	}
	label := Label(t)
	secondLabel, nanoLabel, zoneLabel := mix(label, "s"), mix(label, "ns"), mix(label, "zone")
	return func(s *engine.Source, at raw.Addr) {
		s.OpenGroup(label)
		seconds := simplest + s.Int(lo.Unix()-simplest, hi.Unix()-simplest, secondLabel)
		v := time.Unix(seconds, s.Int(0, 999_999_999, nanoLabel))
		if v.Before(lo) {
			v = lo
		} else if v.After(hi) {
			v = hi
		}
		zone := time.UTC
		if i := s.Index(utcShare+len(zones), zoneLabel) - utcShare; i >= 0 {
			zone = zones[i]
		}
		s.Close()
		store(at, v.In(zone))
	}, nil
}

func parseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, strings.TrimSpace(text), time.UTC); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; write it as 2024-01-31 or 2024-01-31T15:04:05Z", text)
}
