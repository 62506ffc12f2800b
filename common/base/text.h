/* Numbers, lists and names as people type and read them, the same in every locale. */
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

/* UTF-8, with each byte that is not part of a character written as \xE9. */
char *tally_valid_text(const char *bytes);

/* The same, and no two names give one text: a backslash that would read as such a byte is \x5C. */
char *tally_name_text(const char *name);

/* Valid text with control characters written as bytes too, so that it cannot drive a terminal. */
char *tally_printable_text(const char *bytes);
