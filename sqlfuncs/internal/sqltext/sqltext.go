// Package sqltext cuts SQL into tokens, for what SQLite will not tell of a statement.
package sqltext

import (
	"regexp"
	"strings"
	"sync"
)

var pattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		comment = `--.*|/\*(?s:.*?)(?:\*/|$)`
		quoted  = `(?:'[^']*')+|(?:"[^"]*")+|(?:\x60[^\x60]*\x60)+|\[[^\]]*]`
		word    = `[\w$[:^ascii:]]+`
	)
	return regexp.MustCompile(comment + "|" + quoted + "|" + word + `|\S`)
})

// Tokens returns the words, the quoted text and the signs of some SQL, and where each ends.
func Tokens(sql string) (tokens []string, ends []int) {
	if sql == "" {
		return nil, nil // without compiling the pattern
	}
	for _, span := range pattern().FindAllStringIndex(sql, -1) {
		token := sql[span[0]:span[1]]
		if !strings.HasPrefix(token, "--") && !strings.HasPrefix(token, "/*") {
			tokens, ends = append(tokens, token), append(ends, span[1])
		}
	}
	return tokens, ends
}
