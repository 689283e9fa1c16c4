package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

// starts runs 100 tasks through work, and returns what comes out up to the first error.
func starts(ctx context.Context, work func(from int) error) (got []int, err error) {
	newWorker := func() Worker[Span, int] {
		return func(_ context.Context, span Span) (int, error) { return span.From, work(span.From) }
	}
	for from, err := range Ordered(ctx, Spans(100, 1), newWorker) {
		if err != nil {
			return got, err
		}
		got = append(got, from)
	}
	return got, nil
}

func TestResultsComeInOrderUpToTheFirstError(t *testing.T) {
	failure := errors.New("failure")
	got, err := starts(t.Context(), func(from int) error {
		if from >= 60 {
			return failure
		}
		return nil
	})
	if !errors.Is(err, failure) || len(got) != 60 || !slices.IsSorted(got) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	_, err := starts(t.Context(), func(int) error { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := starts(ctx, func(int) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || len(got) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
}
