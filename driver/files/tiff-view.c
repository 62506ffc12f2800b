#include "driver/files/tiff-view.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BIG_ENDIAN_MARK = 0x4D4D, BIGTIFF_VERSION = 43 };

struct TallyTiffView {
  int descriptor;
  gboolean big_endian;
  int link_size;
  uint64_t directory, next_link; /* where the page's directory begins, and links to the next */
};

static uint64_t read_number(const TallyTiffView *view, uint64_t offset, int size) {
  uint8_t bytes[8];
  uint64_t number = 0;
  if (pread(view->descriptor, bytes, size, (off_t)offset) != size)
    return 0;
  for (int i = 0; i < size; i++)
    number = number << 8 | bytes[view->big_endian ? i : size - 1 - i];
  return number;
}

/* `bytes` are the file's from `start` to `end`, and may hold all, some or none of the link. */
static void replace_link(const TallyTiffView *view, uint8_t *bytes, uint64_t start, uint64_t end,
                         uint64_t link, uint64_t value) {
  for (int i = 0; i < view->link_size; i++, value >>= 8) {
    const uint64_t at = link + (view->big_endian ? view->link_size - 1 - i : i);
    if (at >= start && at < end)
      bytes[at - start] = (uint8_t)value;
  }
}

TallyTiffView *tally_tiff_view_open(const char *path, uint64_t directory) {
  TallyTiffView view = {.descriptor = open(path, O_RDONLY | O_CLOEXEC), .directory = directory};
  if (view.descriptor < 0)
    return NULL;
  view.big_endian = read_number(&view, 0, 2) == BIG_ENDIAN_MARK;
  const gboolean big = read_number(&view, 2, 2) == BIGTIFF_VERSION;
  const int count_size = big ? 8 : 2, entry_size = big ? 20 : 12;
  view.link_size = big ? 8 : 4;
  view.next_link = directory + count_size + entry_size * read_number(&view, directory, count_size);
  return g_memdup2(&view, sizeof view);
}

int64_t tally_tiff_view_read(TallyTiffView *view, void *bytes, size_t wanted) {
  const uint64_t start = lseek(view->descriptor, 0, SEEK_CUR), first_link = view->link_size;
  size_t size = 0;
  ssize_t more = 1;
  /* One call gives at most 2 GB. */
  while (size < wanted && (more = read(view->descriptor, (char *)bytes + size, wanted - size)) > 0)
    size += more;
  replace_link(view, bytes, start, start + size, first_link, view->directory);
  replace_link(view, bytes, start, start + size, view->next_link, 0);
  return more < 0 ? -1 : (int64_t)size;
}

int64_t tally_tiff_view_seek(TallyTiffView *view, int64_t offset, int whence) {
  return lseek(view->descriptor, offset, whence);
}

uint64_t tally_tiff_view_size(const TallyTiffView *view) {
  struct stat file;
  return fstat(view->descriptor, &file) == 0 ? (uint64_t)file.st_size : 0;
}

void tally_tiff_view_close(TallyTiffView *view) {
  close(view->descriptor);
  g_free(view);
}
