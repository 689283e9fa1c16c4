package record

import (
	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/moments"
)

// A Sieve divides an object into the pieces that are too small to blur a partner's parts,
// and the rest. It reuses its memory.
type Sieve struct {
	// Rest has the larger pieces, as parts.
	Rest BlockSource

	mesh        float64 // the greatest trace of a small piece
	mergeWithin float64 // a squared distance
	piece       moments.Moments
	// For each blob: its weight, its spread, its centre, and the centre of its first piece.
	blobs []float64
}

// Sift fills the sieve with an object. Unless they are few, small pieces that lie within a
// squared distance of each other become one blob.
func (s *Sieve) Sift(r Record, mesh, mergeWithin float64) {
	const fewPieces = 4
	if s.piece.Dims != r.Axes() {
		s.piece = moments.New(r.Axes())
	}
	s.mesh, s.mergeWithin, s.blobs = mesh, mergeWithin, s.blobs[:0]
	if r.Len() <= fewPieces {
		s.mergeWithin = 0
	}
	rest := &s.Rest
	rest.origin = append(rest.origin[:0], r.Moments().Mean()...)
	rest.cells.Reset(r.Axes(), 0)
	kinds[r.Kind()].sift(r, s)
	rest.setCells()
}

func (s *Sieve) blobLen() int { return 2 + 2*s.piece.Dims }

// Len is the number of blobs that the small pieces make.
func (s *Sieve) Len() int { return len(s.blobs) / s.blobLen() }

// At returns a blob, and its share of the object's weight.
func (s *Sieve) At(i int) (blob grain.Blob, share float64) {
	values := s.blobs[i*s.blobLen():]
	return grain.Blob{Center: values[2:][:s.piece.Dims], Spread: values[1]}, values[0]
}

// add merges a small piece into a recent blob that stays small with it, or else starts one.
func (s *Sieve) add(weight, spread float64, center []float64) {
	const recent = 8
	if !(weight > 0) {
		return
	}
	size, axes := s.blobLen(), len(center)
	for at, tried := len(s.blobs)-size, 0; at >= 0 && tried < recent; at, tried = at-size, tried+1 {
		blob := s.blobs[at:][:size]
		mean, first := blob[2:2+axes], blob[2+axes:]
		if spread+kd.Squared(center, first) > s.mergeWithin || blob[1] > s.mergeWithin {
			continue
		}
		blob[0] += weight
		share := weight / blob[0]
		blob[1] += share * (spread - blob[1] + (1-share)*kd.Squared(center, mean))
		for k, x := range center {
			mean[k] += share * (x - mean[k])
		}
		return
	}
	s.blobs = append(s.blobs, weight, spread)
	s.blobs = append(s.blobs, center...)
	s.blobs = append(s.blobs, center...)
}
