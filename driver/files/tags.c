#include "driver/files/tags.h"

#include "common/base/error.h"
#include "driver/files/mark-text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

GMutexLocker *tally_tags_lock(void) {
  static GMutex mutex;
  static gboolean started;
  GMutexLocker *locker = g_mutex_locker_new(&mutex);
  if (!started) {
    gexiv2_initialize();
    gexiv2_log_set_level(GEXIV2_LOG_LEVEL_MUTE);
    gexiv2_metadata_try_register_xmp_namespace(TALLY_MARK_NAMESPACE, "tally", NULL);
    started = TRUE;
  }
  return locker;
}

typedef gboolean (*FileCall)(GExiv2Metadata *tags, const char *path, GError **error);

/* gexiv2 converts a name to the locale's character set, and many names do not survive that. */
static gboolean call_by_descriptor(FileCall call, GExiv2Metadata *tags, const char *path,
                                   GError **error) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return tally_fail(error, TALLY_ERROR_OUTPUT, "%s", g_strerror(errno));
  g_autofree char *name = g_strdup_printf("/dev/fd/%d", descriptor);
  const gboolean ok = call(tags, name, error);
  close(descriptor);
  return ok;
}

GExiv2Metadata *tally_tags_of_file(const char *path) {
  g_autoptr(GExiv2Metadata) tags = gexiv2_metadata_new();
  return call_by_descriptor(gexiv2_metadata_open_path, tags, path, NULL) ? g_steal_pointer(&tags)
                                                                         : NULL;
}

GExiv2Metadata *tally_tags_of_xmp(const void *packet, size_t size) {
  g_autoptr(GExiv2Metadata) tags = gexiv2_metadata_new();
  /* 32 bits suffice: a file's XMP. */
  if (size == 0 || !gexiv2_metadata_open_buf(tags, packet, (glong)size, NULL)) {
    g_object_unref(tags);
    tags = gexiv2_metadata_new();
    gexiv2_metadata_open_buf(tags, (const guint8 *)TALLY_MARK_PACKET, strlen(TALLY_MARK_PACKET),
                             NULL);
  }
  /* Exiv2 has made these up from the XMP. */
  gexiv2_metadata_clear_exif(tags);
  gexiv2_metadata_clear_iptc(tags);
  return g_steal_pointer(&tags);
}

gboolean tally_tags_save(GExiv2Metadata *tags, const char *path, GError **error) {
  g_autoptr(GError) problem = NULL;
  errno = 0;
  call_by_descriptor(gexiv2_metadata_save_file, tags, path, &problem);
  /* Exiv2 overlooks a failure of its last write. */
  if (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO)
    return tally_fail(error, TALLY_ERROR_OUTPUT, "%s", g_strerror(errno));
  return !problem || tally_fail(error, TALLY_ERROR_OUTPUT, "%s", problem->message);
}
