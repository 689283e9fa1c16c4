package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Each layer, and what it must not depend on even indirectly.
var forbidden = map[string]string{
	"core":     `nearish/(sqlfuncs|schema|loader|queries|cmd)|modernc|sqlx`,
	"schema":   `nearish/(core|sqlfuncs|loader|queries|cmd)`,
	"sqlfuncs": `nearish/(schema|loader|queries|cmd)|gonum.org/v1/plot|readline|x/term|parquet|excelize|cobra`,
	"loader":   `nearish/(sqlfuncs|queries|cmd)|gonum.org/v1/plot|readline|cobra`,
	"queries":  `nearish/(sqlfuncs|schema|loader|cmd)`,
	"cmd":      `nearish/(bench|core/testclouds)`,
}

func TestImportsPointOneWay(t *testing.T) {
	for layer, pattern := range forbidden {
		deps, err := exec.Command("go", "list", "-deps", "../../"+layer+"/...").Output()
		if err != nil || !strings.Contains(string(deps), "nearish/"+layer) {
			t.Fatalf("go list gave no package of %s: %v", layer, err)
		}
		if found := regexp.MustCompile(pattern).Find(deps); found != nil {
			t.Errorf("%s depends on %s", layer, found)
		}
	}
}
