/* Which filters are live, and how GIMP's generated dialog arranges their options. */
#pragma once

#include <glib.h>

typedef enum {
  TALLY_ROW_OPTION,
  TALLY_ROW_ANGLE,
  TALLY_ROW_SIDES,       /* of a polygon, where fewer than three mean none */
  TALLY_ROW_ONE_OF_LIST, /* of which the option takes several */
  TALLY_ROW_SHIFT,       /* X,Y */
  TALLY_ROW_PIXEL,       /* X,Y that may be left out */
  TALLY_ROW_FRACTIONS,   /* X,Y, automatic in the middle */
  /* The rest are no options. */
  TALLY_ROW_PRESET,
  TALLY_ROW_IS_NEW, /* makes a new dialog open on the first preset */
  TALLY_ROW_MORE,
  TALLY_ROW_RAW,
  TALLY_ROW_HAS /* whether the option of this name is set, for other rows' conditions */
} TallyRowKind;

typedef struct {
  const char *name;
  const char *visible; /* a condition in GEGL's UI language, or NULL. Advanced rows add `more` */
  TallyRowKind kind;
  gboolean advanced;                   /* even if the option is not */
  const char *without;                 /* a choice that cannot be live */
  const char *const *choices;          /* for text: names, each followed by its label */
  const char *property, *label, *help; /* where the option's own would mislead */
} TallyFormRow;

typedef struct {
  const char *filter;
  const char *title, *menu_label; /* translatable; without the second there is no entry */
  gboolean may_add_bands;
  /* Ends with a NULL name. The filter's other options follow these, as advanced ones. */
  const TallyFormRow *rows;
} TallyForm;

/* Ends with a NULL filter. */
extern const TallyForm tally_forms[];

/* Some options concern how or where a filter runs, which GIMP decides. */
gboolean tally_form_takes(const char *option);
