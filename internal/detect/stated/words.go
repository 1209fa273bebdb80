package stated

import (
	"strings"
	"sync"
	"unicode"
)

// word is a word or a name, or one of the marks , ; : and | that divide a sentence.
type word struct {
	// text is as written, and lower is that in lower case.
	text, lower string
	// quoted means that it stands alone in code, quotes, bold type or a link, as names do.
	quoted bool
	// offset is where it starts in words.plain.
	offset int
}

// words is a run of words to search for phrases.
type words struct {
	list []word
	// plain is the words in lower case, with a space around each and for each hyphen.
	plain string
}

// respell turns HTML into the marks of Markdown, and the few Chinese words that rules are made of into English.
var respell = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"<code>", "`", "</code>", "`", "<b>", "`", "</b>", "`", "<strong>", "`", "</strong>", "`",
		"<i>", " ", "</i>", " ", "<li>", " ", "</li>", " ", "<p>", " ", "</p>", " ", "<br>", " ", "</", " </",
		"<!--", " ", "-->", " ", "->", " to ", "→", " to ", "’", "'", "‘", "'", "“", `"`, "”", `"`,
		"分支", " branch ", "提交到", " submit to ", "提交至", " submit to ",
		"合并到", " merge into ", "提交", " submit ",
		"基于", " based on ", "从", " from ", "向", " to ", "到", " to ", "创建", " create ", "发起", " open ",
		"不要", " never ", "请勿", " never ", "禁止", " never ", "更新", " update ", "，", ", ", "；", "; ",
	)
})

const (
	quotes   = "`\"'*_[]"
	dividers = ",;:|"
)

func splitWords(text string) words {
	if strings.ContainsFunc(text, func(r rune) bool { return r == '<' || r == '>' || r > unicode.MaxASCII }) {
		text = respell().Replace(text)
	}
	list := make([]word, 0, len(text)/5)
	plain := append(make([]byte, 0, len(text)+len(text)/8+2), ' ')
	add := func(text string, quoted bool) {
		w := word{text, strings.ToLower(text), quoted, len(plain)}
		for _, c := range []byte(w.lower) {
			if c == '-' {
				c = ' '
			}
			if c != '\'' {
				plain = append(plain, c)
			}
		}
		list, plain = append(list, w), append(plain, ' ')
	}
	for i := 0; i < len(text); {
		length := wordLength(text[i:])
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "]("), strings.HasPrefix(rest, "http"), strings.HasPrefix(rest, "<http"):
			length = strings.IndexAny(rest, " \n)")
			if length < 0 {
				length = len(rest)
			}
		case strings.IndexByte(dividers, rest[0]) >= 0:
			add(rest[:1], false)
		case length > 0:
			name := strings.TrimLeft(rest[:length], "'*_")
			start := i + length - len(name)
			name = strings.TrimRight(name, "'*_.")
			if strings.Trim(name, "-<>+#/$") != "" {
				add(name, isQuoteAt(text, start-1) && isQuoteAt(text, start+len(name)))
			}
		}
		i += max(1, length)
	}
	return words{list, string(plain)}
}

func isQuoteAt(text string, i int) bool {
	return 0 <= i && i < len(text) && strings.IndexByte(quotes, text[i]) >= 0
}

// wordLength counts the bytes at the start that can be in a word, a branch's name, a path or a placeholder.
func wordLength(text string) int {
	for i, c := range []byte(text) {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
		if !letter && (c == ' ' || strings.IndexByte("-_./'*<>{}$#+", c) < 0) {
			return i
		}
	}
	return len(text)
}

// has reports whether one of the phrases is there, as whole words. Phrases are divided by |,
// and one that ends in * may run on.
func (w words) has(phrases string) bool { return w.index(phrases) >= 0 }

// index gives the offset in plain of the first phrase in the list that is there, or -1.
func (w words) index(phrases string) int {
	if len(w.list) == 0 {
		return -1
	}
	for phrase := range strings.SplitSeq(phrases, "|") {
		phrase, runsOn := strings.CutSuffix(phrase, "*")
		for from := 0; ; from++ {
			at := strings.Index(w.plain[from:], phrase)
			if at < 0 {
				break
			}
			if from += at; w.plain[from-1] == ' ' && (runsOn || w.plain[from+len(phrase)] == ' ') {
				return from
			}
		}
	}
	return -1
}

// between gives the words from one position up to another. Positions past either end are allowed.
func (w words) between(from, to int) words {
	from, to = max(from, 0), min(to, len(w.list))
	if from >= to {
		return words{}
	}
	end := len(w.plain)
	if to < len(w.list) {
		end = w.list[to].offset - w.list[0].offset + 1
	}
	return words{w.list[from:to], w.plain[w.list[from].offset-w.list[0].offset : end]}
}

// position gives the place in the list of the word that starts one of the phrases, or the list's length.
func (w words) position(phrases string) int {
	at := w.index(phrases)
	if at < 0 {
		return len(w.list)
	}
	position := len(w.list) - 1
	for w.list[position].offset-w.list[0].offset >= at {
		position--
	}
	return position
}

// before gives the words that lead up to one of the phrases, or all of them if none is there.
func (w words) before(phrases string) words { return w.between(0, w.position(phrases)) }

// is reports whether the word at a position is one of the phrases.
func (w words) is(position int, phrases string) bool {
	return w.between(position, position+1).has(phrases)
}

const negations = "not|never|no|dont|doesnt|shouldnt|wont|cannot|cant|mustnt|isnt|arent|avoid|refrain"

// negates reports whether a negation comes shortly before one of the phrases, in the same clause.
func (w words) negates(phrases string) bool { return w.before(phrases).negatesEnd() }

func (w words) negatesEnd() bool {
	const reach = 8
	from := len(w.list)
	for from > max(0, len(w.list)-reach) && !w.is(from-1, ",|;|:|but|and") {
		from--
	}
	near := w.between(from, len(w.list))
	return near.has(negations) && !near.has(insistences)
}

// insistences hold a negation, yet ask for the thing: "don't forget to", "not merged without".
const insistences = "forget|without|hesitate|unless|until|if|that do*|which do*|that are|that is"

// isOnly reports whether every word is one of the phrases.
func (w words) isOnly(phrases string) bool {
	for i := range w.list {
		if !w.is(i, phrases) {
			return false
		}
	}
	return true
}
