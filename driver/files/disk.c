#include "driver/files/disk.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

#include <math.h>
#include <sys/statvfs.h>

gboolean tally_check_room(const char *path, double bytes, GError **error) {
  struct statvfs disk;
  /* Some network file systems report nothing. */
  if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
    return TRUE;
  const double room = (double)disk.f_bavail * (double)disk.f_frsize, megabyte = 1 << 20;
  return bytes <= room ||
         tally_fail(error, TALLY_ERROR_OUTPUT, _("It needs %.0f MB, and the disk has %.0f MB free"),
                    ceil(bytes / megabyte), floor(room / megabyte));
}
