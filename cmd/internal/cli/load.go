package cli

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/loader"
)

func loadCommand(within host) *cobra.Command {
	var options loader.Options
	cmd := &cobra.Command{
		Use:   "load DB FILE… --table T --id COLS --coords COLS",
		Short: "Turn files of samples into a table of objects",
		Long: `Turn files of samples into a table of objects, all or nothing.

A FILE may be a glob, a folder, or - for standard input: delimited text, TOA5, JSON,
GeoJSON, xlsx, Parquet, GPX or NMEA, with gzip or zstd or without. The column _file is each
file's path. Any other column that is constant within every object stays in the table.`,
		Example: `  nearish load w.db weather.csv --table days --id origin,month,day --coords temp,dewp
  nearish load b.db gps.csv.gz --table days --id bird --bucket time=1d --coords lat,lon --latlon
  nearish load b.db gps.csv.gz --table fixes --id bird --time time --coords lat,lon --latlon
  nearish load g.db log.nmea --table fixes --coords lat,lon --latlon --sd sd_east,sd_north
  nearish load q.db quakes.geojson --table quakes --coords geometry.lat,geometry.lon --latlon`,
		Args: databaseAndFiles,
	}
	addObjectFlags(cmd, &options)
	cmd.Flags().StringVar(&options.Time, "time", "",
		"keep each row as a fix of the track --id, at the time in this `column`, as dist_contacts needs")
	cmd.Flags().StringVar(&options.ScaleLike, "scale-like", "", "instead of --scale, use the scales of this `table`")
	cmd.Flags().BoolVar(&options.Index, "index", false,
		"keep an index in the file, for dist_range, dist_inside and dist_knn")
	run := func(ctx context.Context, conn *sqlx.Conn, files []string) (*loader.Report, error) {
		// Most of the heap holds no pointers, so collecting it more often costs little.
		defer debug.SetGCPercent(debug.SetGCPercent(20))
		options.RejoinNames(ctx, files)
		return loader.Load(ctx, conn, files, options)
	}
	writeTable(cmd, within, &options.Common, run)
	return cmd
}

func databaseAndFiles(cmd *cobra.Command, args []string) error {
	if len(args) < 2 {
		return fmt.Errorf("want a database and at least one file: nearish %s", cmd.Use)
	}
	return nil
}

func addObjectFlags(cmd *cobra.Command, o *loader.Options) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&o.ID, "id", nil,
		"the `columns` that say which object a row belongs to (default: each row is one)")
	flags.StringVar(&o.Bucket, "bucket", "", "make a period part of the id, as `COLUMN=DURATION`, such as time=15m")
	flags.StringSliceVar(&o.Coords, "coords", nil, "the `columns` of the coordinates")
	flags.BoolVar(&o.LatLon, "latlon", false, "--coords are latitude, longitude and perhaps height")
	flags.BoolVar(&o.RADec, "radec", false, "--coords are RA and declination in degrees; --sd is arcseconds")
	flags.StringSliceVar(&o.SD, "sd", nil,
		"each row is a Gaussian with this σ: `columns` or numbers, one or one for each axis")
	flags.StringSliceVar(&o.Scale, "scale", nil,
		"multiply the axes by these `factors`, or \"standard\" for a standard deviation of 1")
	flags.StringVar(&o.Weight, "weight", "", "the `column` of each row's weight")
	flags.StringVar(&o.Object, "object", "", "instead of --coords, an `SQL` expression that gives each row's object")
	flags.BoolVar(&o.Moments, "moments", false,
		"instead of --coords, read the rows that nearish warehouse's query writes")
	flags.StringVar(&o.Where, "where", "", "use only the rows for which this `SQL` condition holds")
	flags.BoolVar(&o.KeepSamples, "keep-samples", false, "keep every sample, for exact answers")
}
