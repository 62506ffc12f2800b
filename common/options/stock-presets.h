/* The presets that Tally comes with. */
#pragma once

#include "common/base/i18n.h"

static const struct {
  const char *filter, *name, *label, *options;
} stock_presets[] = {
    {"texture", "land-cover", N_("Land cover"),
     "window=15 features=mean,variance,homogeneity,contrast,entropy"},
    {"texture", "fine-grain", N_("Fine grain"), "window=5 levels=16 features=contrast,entropy"},
    {"texture", "direction", N_("Directional texture"),
     "window=21 combine=range features=contrast,correlation"},
    {"cooccurrence", "radiomics", N_("Radiomics"), "features=all first-level=1"},
    {"cooccurrence", "direction", N_("Directional texture"),
     "combine=separate features=contrast,correlation"},
    {"lines", "table-rules", N_("Table rules"),
     "edges=dark angle-step=0.25 min-length=100 max-gap=3"},
    {"lines", "architecture", N_("Architecture"),
     "smoothing=2 max-lines=40 min-length=60 max-gap=10"},
    {"lines", "horizon", N_("Horizon"),
     "smoothing=3 angle-range=75,105 angle-step=0.25 max-lines=1"},
    {"straighten", "scan", N_("Scanned page"), "mode=page background=white"},
    {"straighten", "horizon", N_("Horizon"), "mode=photo max-angle=10 canvas=crop"},
    {"straighten", "building", N_("Building"), "perspective=uprights canvas=crop"},
    {"straighten", "phone-scan", N_("Photographed page"), "perspective=sheet"},
    {"straighten", "prints", N_("Prints on a scanner"), "max-sheets=12"},
    {"straighten", "book", N_("Open book"), "mode=page max-sheets=2 background=white"},
    {"splat", "star-glare", N_("Star glare"),
     "shape=star radius=60 threshold=0.8 gain=40 blend=add light-size=14"},
    {"splat", "glow", N_("Glow"),
     "shape=gaussian radius=30 threshold=0.5 gain=2 blend=add light-size=24"},
    {"splat", "flare", N_("Anamorphic flare"),
     "shape=streak radius=200 threshold=0.85 gain=30 blend=add light-size=18"},
    {"splat", "sharpen", N_("Sharpen"), "weights=0,-1,0;-1,8,-1;0,-1,0"},
    {"lens-blur", "portrait", N_("Portrait"),
     "radius=25 sharp-zone=0.1 highlights=2 highlight-threshold=0.85 light-size=24"},
    {"lens-blur", "miniature", N_("Miniature"),
     "radius=50 focus=0.5 sharp-zone=0.05 focus-shape=band focus-falloff=0.6"},
    {"lens-blur", "night-lights", N_("Night lights"),
     "radius=40 highlights=12 blades=7 curvature=0.3 highlight-threshold=0.85 light-size=20"},
    {"warp", "red-cyan", N_("Red and cyan glasses"), "shift=30,0 stereo=anaglyph"},
    {"warp", "stereo-pair", N_("Stereo pair"), "shift=40,0 stereo=side-by-side"},
};
