package glue

// Atomically keeps all the writes of change, or none if it fails. It is for a function that
// a statement calls which does not itself write.
func (c *Conn) Atomically(change func() error) (err error) {
	// Taking the lock at once lets it wait for other writers.
	begin, keep, undo := "BEGIN IMMEDIATE", "COMMIT", []string{"ROLLBACK"}
	if c.InTransaction() {
		begin, keep = "SAVEPOINT nearish_change", "RELEASE nearish_change"
		undo = []string{"ROLLBACK TO nearish_change", keep}
	}
	if err := c.Exec(begin); err != nil {
		return err
	}
	kept := false
	defer func() { // even after a panic
		for i := 0; !kept && i < len(undo); i++ {
			// After an interrupt SQLite would refuse the rollback too, and leave the transaction open.
			c.clearInterrupt()
			_ = c.Exec(undo[i]) // which fails if SQLite has already rolled back
		}
	}()
	if err := change(); err != nil {
		return err
	}
	err = c.Exec(keep)
	kept = err == nil
	return err
}
