/* Many named numbers as one value of a record. Records share the names, so that a table of many
 * rows takes little more time and memory than its numbers. */
#pragma once

#include "common/report/record.h"

/* Not floating. */
GVariant *tally_number_names_new(const char *const *names);

/* JSON shows it as an object, and a table as a column for each name. With a `list_length` other
 * than 0, which is only for JSON, each name has a list of that many of the `count` values. */
GVariant *tally_variant_numbers(GVariant *names, const double *values, int count, int list_length);

/* It borrows from the variant. */
typedef struct {
  const char *names; /* one after another, each ending in a zero byte */
  size_t names_size;
  const double *values;
  size_t name_count;
  int list_length;
} TallyNumbers;

/* FALSE for any other kind of value. */
gboolean tally_read_numbers(GVariant *variant, TallyNumbers *numbers);

/* A record of the fields that tables show, with one for each named number. It has no rows. */
TallyRecord *tally_record_columns(const TallyRecord *record);
