package functions

import (
	"errors"
	"fmt"

	"example.com/nearish/core/distance"
)

// hints say what a user of SQL can do about errors of core, which knows no SQL.
var hints = []struct {
	cause  error
	remedy string
}{
	{distance.ErrNotExact, "keep the samples with dist_samples() or nearish load --keep-samples"},
	{distance.ErrNoFormula, "use the method auto, or draw samples from it and keep them with dist_samples()"},
}

func withHint(err error) error {
	for _, hint := range hints {
		if errors.Is(err, hint.cause) {
			return fmt.Errorf("%w; %s", err, hint.remedy)
		}
	}
	return err
}
