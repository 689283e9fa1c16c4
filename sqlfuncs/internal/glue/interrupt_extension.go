//go:build extension

package glue

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A watchman turns the host's sqlite3_interrupt into the end of a Conn's Context. He looks now and then
// while Go is at work for the connection, and sleeps otherwise.
type watchman struct {
	conn  *Conn
	calls atomic.Int32 // that are under way
	alert atomic.Bool  // whether the timer is set, and has not found an interrupt

	mutex  sync.Mutex
	flag   uintptr // in SQLite's record of the connection; 0 once that is gone
	cancel context.CancelFunc
}

const betweenRounds = 10 * time.Millisecond

func (w *watchman) begin(c *Conn) {
	w.conn, w.flag = c, c.interruptFlag()
	c.Context, w.cancel = context.WithCancel(context.Background())
}

// interrupted reads the whole of the int that SQLite has there.
func (w *watchman) interrupted() bool {
	return w.flag != 0 && atomic.LoadInt32(at[int32](w.flag&^3)) != 0
}

func (c *Conn) clearInterrupt() {
	if flag := c.watchman.flag; flag != 0 {
		atomic.StoreInt32(at[int32](flag&^3), 0)
	}
}

// enter and leave bracket each call from SQLite that may take long.
func (w *watchman) enter() *watchman {
	w.calls.Add(1)
	if !w.alert.Load() {
		w.wake()
	}
	return w
}

func (w *watchman) leave() { w.calls.Add(-1) }

func (w *watchman) wake() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.alert.Load() {
		return
	}
	if w.conn.Context.Err() != nil {
		if w.interrupted() {
			return
		}
		// SQLite clears its flag once every statement that was interrupted has ended.
		w.conn.Context, w.cancel = context.WithCancel(context.Background())
	}
	w.alert.Store(true)
	time.AfterFunc(betweenRounds, w.look)
}

func (w *watchman) look() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	// From here a call that enters waits for the verdict, so that none is cancelled for an earlier statement's sake.
	w.alert.Store(false)
	switch {
	case w.interrupted():
		w.cancel()
	case w.calls.Load() > 0:
		w.alert.Store(true)
		time.AfterFunc(betweenRounds, w.look)
	}
}

func (w *watchman) retire() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.flag = 0
}
