package render

import (
	"image"
	"math"
)

// A blend gives one channel of a colour from that of the colour below and the one on top.
type blend func(below, top float64) float64

// blends are as in the W3C's Compositing and Blending, by Figma's names.
var blends = map[string]blend{
	"DARKEN":       math.Min,
	"LIGHTEN":      math.Max,
	"MULTIPLY":     func(b, t float64) float64 { return b * t },
	"SCREEN":       screen,
	"HARD_LIGHT":   hardLight,
	"OVERLAY":      func(b, t float64) float64 { return hardLight(t, b) },
	"SOFT_LIGHT":   softLight,
	"COLOR_DODGE":  func(b, t float64) float64 { return min(1, b/max(1-t, 1e-9)) },
	"COLOR_BURN":   func(b, t float64) float64 { return 1 - min(1, (1-b)/max(t, 1e-9)) },
	"LINEAR_DODGE": func(b, t float64) float64 { return min(1, b+t) },
	"LINEAR_BURN":  func(b, t float64) float64 { return max(0, b+t-1) },
	"DIFFERENCE":   func(b, t float64) float64 { return math.Abs(b - t) },
	"EXCLUSION":    func(b, t float64) float64 { return b + t - 2*b*t },
}

func screen(b, t float64) float64 { return b + t - b*t }

func hardLight(b, t float64) float64 {
	if t <= 0.5 {
		return 2 * b * t
	}
	return screen(b, 2*t-1)
}

func softLight(b, t float64) float64 {
	switch {
	case t <= 0.5:
		return b - (1-2*t)*b*(1-b)
	case b <= 0.25:
		return b + (2*t-1)*(((16*b-12)*b+4)*b-b)
	}
	return b + (2*t-1)*(math.Sqrt(b)-b)
}

// blendWith changes top's colours, so that laying it over below blends the two.
func blendWith(top, below *image.RGBA, f blend) {
	for y := top.Rect.Min.Y; y < top.Rect.Max.Y; y++ {
		for x := top.Rect.Min.X; x < top.Rect.Max.X; x++ {
			t, b := top.Pix[top.PixOffset(x, y):], below.Pix[below.PixOffset(x, y):]
			if t[3] == 0 || b[3] == 0 {
				continue
			}
			topAlpha, belowAlpha := float64(t[3])/0xff, float64(b[3])/0xff
			for i := range 3 {
				own := float64(t[i]) / float64(t[3])
				blended := f(float64(b[i])/float64(b[3]), own)
				t[i] = level(topAlpha * min(1, own+belowAlpha*(blended-own)))
			}
		}
	}
}
