/* Numbers and lists as people type them, the same in every locale. */
#pragma once

#include <glib.h>

/* Splits at any of `separators`, trims each item and drops the empty ones. */
char **tally_split_list(const char *text, const char *separators);

/* A finite number with a decimal point, and nothing else but spaces. */
gboolean tally_parse_number(const char *text, double *number);

/* Exactly `count` numbers between commas. */
gboolean tally_parse_numbers(const char *text, int count, double *numbers);
gboolean tally_parse_integers(const char *text, int count, int *integers);

typedef struct {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
} TallyNumberText;

/* The shortest text that reads back as the same double. */
TallyNumberText tally_number_text(double number);

/* A number for people to read, with at most `digits` significant digits. */
TallyNumberText tally_rounded_text(double number, int digits);
