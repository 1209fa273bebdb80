package failure

// namelessError is an error whose text is fit for the log.
type namelessError struct {
	error
	text string
}

func (e namelessError) Error() string { return e.text }
func (e namelessError) Unwrap() error { return e.error }

// Reworded gives an error another text, such as one without the names of repositories. KindOf still sees through it.
func Reworded(err error, text string) error { return namelessError{err, text} }
