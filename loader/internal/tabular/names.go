package tabular

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Names hands out names that SQLite can tell apart. Its keys are in lower case.
type Names map[string]bool

// Unique returns name, or name with a number if that is taken.
func (n Names) Unique(name string) string {
	unique := name
	for i := 2; n[strings.ToLower(unique)]; i++ {
		unique = fmt.Sprintf("%s_%d", name, i)
	}
	n[strings.ToLower(unique)] = true
	return unique
}

// Fold is what is left of a name without its letter case and spacing.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || r == '.' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func withoutUnit(name string) string {
	if at := strings.IndexAny(name, "(["); at > 0 {
		return name[:at]
	}
	return name
}

// Nearest returns the name that a misspelt one was probably meant to be, or "".
func Nearest(names []string, misspelt string) (nearest string) {
	const longest = 100 // the time of an edit distance is the product of the lengths
	misspelt = Fold(misspelt)
	least := min(len(misspelt), 2+len(misspelt)/4)
	for _, name := range names {
		folded := Fold(name)
		if len(folded)+len(misspelt) >= 2*longest {
			continue
		}
		distance := levenshtein.ComputeDistance(folded, misspelt)
		if len(misspelt) > 2 && strings.Contains(folded, misspelt) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}
