package cli

import (
	"errors"
	"fmt"

	"example.com/nearish/core/distance"
)

// withHint adds the way out to an error from core, which names no flag or SQL function.
func withHint(err error) error {
	switch {
	case errors.Is(err, distance.ErrNotExact):
		return fmt.Errorf("%w; keep the samples with dist_samples() or nearish load --keep-samples", err)
	case errors.Is(err, distance.ErrNoFormula):
		return fmt.Errorf("%w; use the method auto, or draw samples from it and keep them with dist_samples()", err)
	}
	return err
}
