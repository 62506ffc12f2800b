#include "driver/files/spill.h"

#include "driver/files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Returns an errno. The space is claimed first, since a mapped write to a full disk is a crash. */
static int map_file(const char *path, TallyRaster *mapped) {
  const size_t size = tally_raster_size(mapped);
  const int descriptor = open(path, O_RDWR | O_CLOEXEC);
  if (descriptor < 0)
    return errno;
  int cause = posix_fallocate(descriptor, 0, (off_t)size);
  if (cause == 0) {
    void *samples = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    cause = samples == MAP_FAILED ? errno : 0;
    tally_raster_attach(mapped, cause ? NULL : samples);
  }
  close(descriptor);
  return cause;
}

static gboolean write_block(TallySink *sink, const TallyBlock *block, GError **error) {
  TallySpill *spill = (TallySpill *)sink;
  TallyRaster *mapped = &spill->mapped;
  /* Not before the first block, or a damaged file that claims a huge size would fill the disk. */
  const int cause = mapped->samples ? 0 : map_file(spill->file->path, mapped);
  if (cause != 0)
    return tally_cannot_write(spill->file->name, g_strerror(cause), error);
  /* The pages stay in the file, and no longer count as this process's memory. */
  const gboolean ok = mapped->sink.write(&mapped->sink, block, error);
  madvise(mapped->samples, tally_raster_size(mapped), MADV_DONTNEED);
  return ok;
}

TallySpill *tally_spill_new(const TallyStagedFile *output, const TallyOutputInfo *info,
                            GError **error) {
  g_autoptr(TallySpill) spill = g_new0(TallySpill, 1);
  spill->sink.write = write_block;
  spill->mapped.info = (TallyOutputInfo){.kind = info->kind, .image = info->image};
  spill->file = tally_scratch_file_beside(output, "raw", error);
  const double bytes = (double)tally_raster_size(&spill->mapped);
  return spill->file && tally_check_room(spill->file->path, bytes, error) ? g_steal_pointer(&spill)
                                                                          : NULL;
}

VipsImage *tally_spill_bytes(const TallySpill *spill) {
  const TallyImageInfo *image = &spill->mapped.info.image;
  return vips_image_new_from_file_raw(spill->file->path, image->width, image->height,
                                      (int)tally_pixel_size(image), 0);
}

void tally_spill_free(TallySpill *spill) {
  if (!spill)
    return;
  if (spill->mapped.samples)
    munmap(spill->mapped.samples, tally_raster_size(&spill->mapped));
  tally_staged_file_free(spill->file);
  g_free(spill);
}
