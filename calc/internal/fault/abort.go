package fault

type aborted struct{ err error }

// Abort unwinds to the nearest Catch. The evaluators are deep and hot, and any step
// can fail, so they unwind instead of testing an error after each addition.
// No abort leaves package calc.
func Abort(err error) {
	panic(aborted{err})
}

// Catch runs work and returns the error with which it aborted, if it did.
func Catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case aborted:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}
