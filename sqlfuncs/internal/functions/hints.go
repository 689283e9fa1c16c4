package functions

import (
	"errors"
	"fmt"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
)

// hints say what a user of SQL can do about errors of core, which knows no SQL.
var hints = []struct {
	cause  error
	remedy string
}{
	{distance.ErrNotExact, "keep the samples with dist_samples() or nearish load --keep-samples"},
	{distance.ErrNoFormula, "use the method auto, or draw samples from it and keep them with dist_samples()"},
	{object.ErrUnknownScales, "load it again, or declare the scales that its numbers already carry, " +
		"all ones for real units, as in dist_from_json(json_set(dist_json(obj), '$.scales', json('[2, 3]')))"},
}

func withHint(err error) error {
	for _, hint := range hints {
		if errors.Is(err, hint.cause) {
			return fmt.Errorf("%w; %s", err, hint.remedy)
		}
	}
	return err
}
