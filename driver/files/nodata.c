#include "driver/files/nodata.h"

#include "driver/files/bands.h"

/* An integer result can land on the nodata value by chance, and then moves one step off it. */
static gboolean avoid(VipsImage **picture, double nodata) {
  g_autoptr(VipsImage) differs = NULL;
  g_autoptr(VipsImage) any_differs = NULL;
  const double beside = nodata < tally_white_of(*picture) ? nodata + 1 : nodata - 1;
  return !vips_band_format_isint((*picture)->BandFmt) ||
         (!vips_notequal_const1(*picture, &differs, nodata, NULL) &&
          !vips_bandor(differs, &any_differs, NULL) &&
          tally_fill_outside(picture, any_differs, beside));
}

gboolean tally_restore_nodata(VipsImage **picture, VipsImage **extra_bands, VipsImage *holes,
                              double nodata) {
  g_autoptr(VipsImage) opacity = NULL;
  g_autoptr(VipsImage) valid = NULL;
  g_autoptr(VipsImage) alpha = NULL;
  if (vips_extract_band(holes, &opacity, holes->Bands - 1, NULL) ||
      vips_moreeq_const1(opacity, &valid, tally_white_of(opacity) / 2, NULL))
    return FALSE;
  return tally_split_alpha(picture, &alpha) && avoid(picture, nodata) &&
         tally_fill_outside(picture, valid, nodata) &&
         (!extra_bands || !*extra_bands || tally_fill_outside(extra_bands, valid, nodata));
}
