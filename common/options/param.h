/* A parameter is declared once. Its row makes the GIMP argument, the widget, the command-line
 * flag, the validation and the reference page. */
#pragma once

#include <glib.h>

typedef enum {
  TALLY_PARAM_INTEGER,
  TALLY_PARAM_REAL,
  TALLY_PARAM_SWITCH,
  TALLY_PARAM_CHOICE,  /* one of `choices` */
  TALLY_PARAM_CHOICES, /* several of `choices` in any order, or "all" */
  TALLY_PARAM_TEXT,    /* whatever `check` accepts */
  TALLY_PARAM_MAP,     /* a second image: a file in the driver, a layer or channel in GIMP */
  TALLY_PARAM_OUTPUT,  /* a file for a further result */
} TallyParamType;

typedef enum {
  TALLY_PARAM_AUTOMATIC = 1 << 0, /* a number that may be "auto" */
  TALLY_PARAM_ODD = 1 << 1,
  TALLY_PARAM_ADVANCED = 1 << 2,  /* folded away in the dialog */
  TALLY_PARAM_NO_WIDGET = 1 << 3, /* for scripts */
  TALLY_PARAM_GIMP_ONLY = 1 << 4,
  TALLY_PARAM_DRIVER_ONLY = 1 << 5,
  TALLY_PARAM_INDICES = 1 << 6, /* a map whose palette indices are its values */
  TALLY_PARAM_PLACE = 1 << 7,   /* a place in one picture, which no preset holds */
} TallyParamFlags;

typedef struct {
  const char *name;  /* never translated */
  const char *label; /* translatable */

} TallyChoice;

typedef struct TallyOptions TallyOptions;

typedef struct TallyParam {
  const char *name;
  TallyParamType type;
  TallyParamFlags flags;
  const char *initial; /* the default, as a user would type it; NULL for none */
  double minimum, maximum;
  double slider_maximum;      /* 0 for the hard maximum */
  const char *unit;           /* translatable, or NULL */
  const char *syntax;         /* how --help shows a text value */
  const TallyChoice *choices; /* ends with a NULL name */
  gboolean (*check)(const char *text, GError **error);
  gboolean (*applies)(const TallyOptions *options); /* NULL for always */
  const char *label, *help;                         /* translatable */
  const char *examples; /* valid values between "|", which the conformance tests draw from */
} TallyParam;

/* Validates `text` and returns it in its standard spelling, or NULL with an error that names the
 * parameter. `number` gets a number's value (NaN for "auto"), a switch's 0 or 1, or a choice's
 * index. */
char *tally_param_parse(const TallyParam *param, const char *text, double *number, GError **error);

/* The index of the choice with this name in any letter case, or -1. */
int tally_param_find_choice(const TallyParam *param, const char *name);

char *tally_param_join_choices(const TallyParam *param, const char *separator);

/* The translated help, with the values allowed and the default. */
char *tally_param_describe(const TallyParam *param);

/* Fails if a separator has nothing but spaces before or after it on its line. With `may_trail`, one
 * may end the line. */
gboolean tally_check_no_empty_item(const char *list, const char *separators, gboolean may_trail,
                                   GError **error);
