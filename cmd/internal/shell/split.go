package shell

import "strings"

// A piece is one SQL statement or one dot command, and the line that it starts on.
type piece struct {
	text    string
	line    int
	command bool
}

// A splitter cuts a script into pieces as its lines arrive, reading each byte
// once. A statement ends at a semicolon outside quotes and comments; a trigger,
// whose body has semicolons, ends at "; END ;".
type splitter struct {
	line    int
	pending strings.Builder // from the statement's first token on
	start   int
	closer  string   // what ends the open quote or comment
	opening []string // the statement's first tokens
	recent  [2]string
}

// idle reports whether the lines so far leave nothing unfinished.
func (s *splitter) idle() bool { return s.pending.Len() == 0 && s.closer == "" }

// feed takes a line, with its line break, and returns the pieces that it completes.
func (s *splitter) feed(line string) (pieces []piece) {
	s.line++
	if trimmed := strings.TrimSpace(line); s.idle() && strings.HasPrefix(trimmed, ".") {
		return []piece{{trimmed, s.line, true}}
	}
	for line != "" {
		size, significant := s.scan(line)
		token := line[:size]
		line = line[size:]
		if s.pending.Len() == 0 {
			if !significant || token == ";" {
				continue
			}
			s.start = s.line
		}
		s.pending.WriteString(token)
		if significant && s.ends(token) {
			pieces = append(pieces, s.flush()...)
		}
	}
	return pieces
}

// flush returns the unfinished statement, if there is one.
func (s *splitter) flush() (pieces []piece) {
	if s.pending.Len() > 0 {
		pieces = []piece{{s.pending.String(), s.start, false}}
	}
	*s = splitter{line: s.line}
	return pieces
}

// scan measures the token that text starts with. Space, comments and the
// insides of quotes are not significant.
func (s *splitter) scan(text string) (size int, significant bool) {
	switch first := text[0]; {
	case s.closer != "":
		end := strings.Index(text, s.closer)
		if end < 0 {
			return len(text), false
		}
		size = end + len(s.closer)
		s.closer = ""
		return size, false
	case strings.HasPrefix(text, "--"):
		return len(text), false
	case strings.HasPrefix(text, "/*"):
		s.closer = "*/"
		return 2, false
	case first == '\'' || first == '"' || first == '`':
		s.closer = text[:1]
	case first == '[':
		s.closer = "]"
	case isWordByte(first):
		for size < len(text) && isWordByte(text[size]) {
			size++
		}
		return size, true
	}
	return 1, !strings.ContainsRune(" \t\r\n\f", rune(text[0]))
}

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func (s *splitter) ends(token string) bool {
	if token == ";" && (!s.inTrigger() || s.recent[0] == ";" && strings.EqualFold(s.recent[1], "END")) {
		return true
	}
	const longestOpening = 6 // EXPLAIN QUERY PLAN CREATE TEMP TRIGGER
	if len(s.opening) < longestOpening {
		s.opening = append(s.opening, strings.ToUpper(token))
	}
	s.recent = [2]string{s.recent[1], token}
	return false
}

func (s *splitter) inTrigger() bool {
	opening := strings.Join(s.opening, " ") + " "
	for _, word := range []string{"EXPLAIN ", "QUERY PLAN "} {
		opening = strings.TrimPrefix(opening, word)
	}
	return strings.HasPrefix(opening, "CREATE TRIGGER ") || strings.HasPrefix(opening, "CREATE TEMP TRIGGER ") ||
		strings.HasPrefix(opening, "CREATE TEMPORARY TRIGGER ")
}
