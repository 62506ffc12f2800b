#include "phone/directory.h"

enum { HEADER_SIZE = 8, COUNT_SIZE = 2, ENTRY_SIZE = 12 };

static guint64 size_of_type(guint32 type) {
  enum { BYTE = 1, SHORT = 3, LONG = 4, UNDEFINED = 7 };
  return type == BYTE || type == UNDEFINED ? 1 : type == SHORT ? 2 : type == LONG ? 4 : 0;
}

static gboolean read_entry(TallySpan block, const guint8 *entry, TallyTagValue *found) {
  enum { TYPE = 2, COUNT = 4, VALUE = 8 };
  const guint64 size = size_of_type(tally_read_number(entry + TYPE, 2, found->big_endian)) *
                       tally_read_number(entry + COUNT, 4, found->big_endian);
  const guint64 offset = size <= ENTRY_SIZE - VALUE
                             ? (guint64)(entry + VALUE - block.data)
                             : tally_read_number(entry + VALUE, 4, found->big_endian);
  if (size == 0 || offset + size > block.size)
    return FALSE;
  found->value = (TallySpan){block.data + offset, size};
  return TRUE;
}

gboolean tally_directory_find(TallySpan block, guint32 tag, TallyTagValue *found) {
  if (block.size < HEADER_SIZE)
    return FALSE;
  found->big_endian = memcmp(block.data, "MM\0*", 4) == 0;
  const guint64 start = tally_read_number(block.data + 4, 4, found->big_endian);
  if ((!found->big_endian && memcmp(block.data, "II*\0", 4) != 0) ||
      start + COUNT_SIZE > block.size)
    return FALSE;
  const guint64 count = tally_read_number(block.data + start, COUNT_SIZE, found->big_endian);
  for (guint64 i = 0; i < count && start + COUNT_SIZE + (i + 1) * ENTRY_SIZE <= block.size; i++) {
    const guint8 *entry = block.data + start + COUNT_SIZE + i * ENTRY_SIZE;
    if (tally_read_number(entry, 2, found->big_endian) == tag)
      return read_entry(block, entry, found);
  }
  return FALSE;
}
