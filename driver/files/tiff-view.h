/* A TIFF as if one of its pages were the first and the last. libtiff, libvips and GDAL all walk
 * through every directory to reach a later page, so that a book would take quadratic time. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct TallyTiffView TallyTiffView;

/* `directory` is the page's offset. These fail as the system's calls do. */
TallyTiffView *tally_tiff_view_open(const char *path, uint64_t directory);
int64_t tally_tiff_view_read(TallyTiffView *view, void *bytes, size_t wanted);
int64_t tally_tiff_view_seek(TallyTiffView *view, int64_t offset, int whence);
uint64_t tally_tiff_view_size(const TallyTiffView *view);
void tally_tiff_view_close(TallyTiffView *view);
