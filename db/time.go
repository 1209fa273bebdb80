package db

import "time"

// Time is Unix milliseconds, which both databases store and compare alike. Zero means never.
type Time int64

// At converts a time; the zero time stays zero.
func At(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMilli())
}

// Now is the present.
func Now() Time { return At(time.Now()) }

// Add returns the time d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Time converts back.
func (t Time) Time() time.Time { return time.UnixMilli(int64(t)).UTC() }
