package generate

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Recording is one sign: a glove's x, y, z and roll at each moment, scaled by
// 128 as in the paper.
type Recording [][]float64

// ReadAuslan reads the .sign files under a folder, but for those of calibration.
func ReadAuslan(folder string) (recordings []Recording, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".sign" || strings.HasPrefix(entry.Name(), "cal-") {
			return err
		}
		recording, err := readSign(filepath.Join(folder, name))
		if len(recording) > 0 {
			recordings = append(recordings, recording)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the Auslan folder %s: %w", folder, err)
	}
	if len(recordings) == 0 {
		return nil, fmt.Errorf("%s holds no Auslan recordings (.sign files)", folder)
	}
	return recordings, nil
}

func readSign(path string) (recording Recording, err error) {
	text, err := os.ReadFile(path)
	for i, line := range strings.Split(string(text), "\n") {
		fields := strings.Fields(strings.ReplaceAll(line, ",", " "))
		if len(fields) == 0 {
			continue
		}
		reading := make([]float64, 4)
		for k := range reading {
			if k >= len(fields) {
				return nil, fmt.Errorf("%s, line %d: want x, y, z and roll", path, i+1)
			}
			x, err := strconv.ParseFloat(fields[k], 64)
			if err != nil {
				return nil, fmt.Errorf("%s, line %d: %q is not a number", path, i+1, fields[k])
			}
			reading[k] = 128 * x
		}
		recording = append(recording, reading)
	}
	return recording, err
}
