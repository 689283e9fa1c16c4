//go:build unix

package main

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

var kills = flag.Int("kills", 6, "how many loads TestAKilledLoadIsAllOrNothing kills")

func TestAKilledLoadIsAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const objects, samples = 20_000, 10
	write(t, "fixes.csv", nearish(t, "generate", "--objects", fmt.Sprint(objects), "--samples", fmt.Sprint(samples)))
	load := strings.Fields("load k.db fixes.csv --table t --id id --coords x,y --append --allow-repeat")
	start := time.Now()
	nearish(t, load...)
	usual, rng := 2*time.Since(start), rand.New(rand.NewPCG(1, 1))
	for killed := 0; killed < *kills; {
		cmd := program(t, load...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(time.Duration(rng.Int64N(int64(usual))), func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		fired := !timer.Stop()
		if fired && err != nil {
			killed++
		} else if err != nil {
			t.Fatal(err)
		}
		expect(t, "k.db", "PRAGMA integrity_check", "ok")
		const whole = "SELECT count(*) FROM t WHERE dist_count(obj) = %d * (SELECT count(*) FROM nearish_sources)"
		expect(t, "k.db", fmt.Sprintf(whole, samples), fmt.Sprint(objects))
	}
}

func TestCtrlCEndsAQuery(t *testing.T) {
	cmd := program(t, "--csv", "--noheader", ":memory:",
		`CREATE TABLE t AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT 100000)
		 SELECT id, dist_gaussian(dist_point(id / 1e5, 0), 1) AS obj FROM n;
		 SELECT 'ready'; SELECT sum(prob) FROM dist_pairs('t', 2, 0.1)`)
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	time.Sleep(300 * time.Millisecond)
	start := time.Now()
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v, want status 130", err)
	}
	t.Log("it ended after", time.Since(start))
}
