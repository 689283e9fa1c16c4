package region

import (
	"slices"
	"strconv"
	"strings"
)

// undefinedSystems say nothing of the coordinates. 99999 is GDAL's.
var undefinedSystems = []int{-1, 0, 99999}

// geographicSystems are the EPSG codes of the common systems in degrees from Greenwich. No range
// will do: projections, grads and other meridians have codes among these.
var geographicSystems = []int{
	4326, 4979, 4322, 4760, 9057, 9755, // WGS 84 and 72
	7912, 8999, 9000, 9989, 9990, // ITRF
	4258, 4937, 4230, 4171, 4277, 4619, 4151, 4284, 4289, 4314, 6706, 7683, // Europe and Russia
	4269, 4267, 4152, 4617, 4759, 6318, 6319, 6365, // North America
	4170, 4190, 4618, 4674, 4686, 4989, 5340, // South America
	4202, 4203, 4283, 4939, 7843, 7844, 4167, 4959, // Australia and New Zealand
	4490, 4612, 6668, 6697, 4737, 3824, 4755, 4148, // Asia and Africa
}

// projectionOf names the system with an SRID or srs_id, or is empty if that may be in degrees. An
// unknown code counts as a projection: a refusal can be put right, and metres read as degrees go unseen.
func projectionOf(code int) string {
	const lastEPSG = 32767
	switch {
	case slices.Contains(undefinedSystems, code) || slices.Contains(geographicSystems, code):
		return ""
	case code < 0 || code > lastEPSG:
		return "SRID " + strconv.Itoa(code)
	}
	return "EPSG:" + strconv.Itoa(code)
}

// projectionNamed is projectionOf for a name such as EPSG:4326 or urn:ogc:def:crs:OGC:1.3:CRS84.
func projectionNamed(name string) string {
	upper := strings.ToUpper(name)
	last := upper[strings.LastIndexAny(upper, ":/#")+1:]
	code, err := strconv.Atoi(last)
	switch {
	case err == nil && strings.Contains(upper, "EPSG"):
		return projectionOf(code)
	case slices.Contains([]string{"CRS84", "CRS84H", "CRS83", "CRS27"}, last) || upper == "CRS:84":
		return ""
	}
	return name
}
