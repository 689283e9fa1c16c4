// Command nearish is SQL for data with error bars.
package main

import (
	"os"

	"example.com/nearish/cmd/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
