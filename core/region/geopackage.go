package region

import "errors"

// geoPackageMagic includes the version, which is 0.
var geoPackageMagic = []byte("GP\x00")

// readGeoPackage reads the magic, a byte of flags, a 32-bit srs_id, an envelope and WKB
// (OGC 12-128, clause 2.1.3).
func (g *Geometry) readGeoPackage(data []byte) error {
	const headerBytes, extendedFlag = 8, 1 << 5
	if len(data) < headerBytes {
		return errCutShort
	}
	flags := data[3]
	envelopeBytes := []int{0, 32, 48, 48, 64}
	envelope := int(flags >> 1 & 7)
	if flags&extendedFlag != 0 || envelope >= len(envelopeBytes) {
		return errors.New("its flags are not those of a standard geometry")
	}
	g.Projection = projectionOf(int(int32(byteOrder(flags).Uint32(data[4:]))))
	return g.readWKB(data[min(len(data), headerBytes+envelopeBytes[envelope]):])
}
