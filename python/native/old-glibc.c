/* What a static GLib calls, and the manylinux wheel's older C library lacks. GLib has another way
 * for when this fails, and Tally starts no programs. */
#include <errno.h>

int close_range(unsigned first, unsigned last, int flags) {
  (void)first;
  (void)last;
  (void)flags;
  errno = ENOSYS;
  return -1;
}
