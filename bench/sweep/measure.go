package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs"
)

// A trial is one run of a job.
type trial struct {
	seconds float64
	err     error
}

var errTooSlow = errors.New("too slow")

func try(work func(context.Context) error) trial {
	ctx, cancel := context.WithTimeout(context.Background(), *patience)
	defer cancel()
	start := time.Now()
	err := work(ctx)
	if ctx.Err() != nil {
		err = errTooSlow
	}
	return trial{time.Since(start).Seconds(), err}
}

// cell is the trial's time over some divisor, or why it has none.
func (t trial) cell(divisor float64) string {
	switch {
	case errors.Is(t.err, errTooSlow):
		return t.err.Error()
	case t.err != nil:
		return "refused"
	}
	return fmt.Sprintf("%.3g", t.seconds/divisor)
}

func (j *job) query(data *dataSet) string {
	return strings.NewReplacer("$region", data.region, "$r", fmt.Sprint(data.radius)).Replace(j.sql)
}

// inSQL also returns how many units of work the job did.
func (j *job) inSQL(data *dataSet) (_ trial, units float64) {
	db := sqlx.MustOpen(sqlfuncs.DriverName, data.path)
	defer db.Close()
	db.SetMaxOpenConns(1)
	db.MustExec("SELECT 1 FROM none") // opens the connection
	if j.indexed {
		db.MustExec("SELECT * FROM dist_join('t', 'none', 0, 1)")
	}
	t := try(func(ctx context.Context) error { return db.GetContext(ctx, &units, j.query(data)) })
	return t, max(units, 1)
}

func (j *job) inProgram(data *dataSet, program string, flags ...string) trial {
	return try(func(ctx context.Context) error {
		return exec.CommandContext(ctx, program, append(flags, data.path, j.query(data))...).Run()
	})
}

// times returns microseconds for each unit of work, through each interface.
func (j *job) times(data *dataSet) []string {
	bySQL, units := j.inSQL(data)
	divisor := units / 1e6
	cells := []string{"", bySQL.cell(divisor), "", ""}
	if bySQL.err != nil {
		return cells
	}
	if j.inGo != nil {
		cells[0] = try(func(ctx context.Context) error { return j.inGo(ctx, data) }).cell(divisor)
	}
	if *shell != "" {
		cells[2] = j.inProgram(data, *shell).cell(divisor)
	}
	if *extension != "" {
		cells[3] = j.inProgram(data, "sqlite3", "-bail", "-cmd", ".load "+*extension).cell(divisor)
	}
	return cells
}

// growth returns by how many times the time, the memory and the units of work grow.
func (j *job) growth(from, to *dataSet) []string {
	before, unitsBefore := j.bestInSQL(from)
	if before.err != nil {
		return []string{before.cell(1)}
	}
	after, unitsAfter := j.bestInSQL(to)
	if after.err != nil {
		return []string{after.cell(1)}
	}
	memory := ""
	if *shell != "" {
		memory = fmt.Sprintf("%.3g", j.peakMemory(to)/j.peakMemory(from))
	}
	return []string{after.cell(before.seconds), memory, fmt.Sprintf("%.3g", unitsAfter/unitsBefore)}
}

// bestInSQL tries a short job several times.
func (j *job) bestInSQL(data *dataSet) (best trial, units float64) {
	const mostTries, short = 3, 0.2
	best, units = j.inSQL(data)
	for tries := 1; tries < mostTries && best.seconds < short; tries++ {
		next, _ := j.inSQL(data)
		best.seconds = min(best.seconds, next.seconds)
	}
	return best, units
}

// peakMemory is the shell's, by GNU time: a child of this process would count its parent's. It is 0 if that fails.
func (j *job) peakMemory(data *dataSet) float64 {
	var printed strings.Builder
	command := exec.CommandContext(context.Background(), "time", "-f", "%M", *shell, data.path, j.query(data))
	command.Stderr = &printed
	_ = command.Run()
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(printed.String()), 64)
	return kilobytes
}
