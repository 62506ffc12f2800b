/* An operation's properties, made from the library's description of its filter. */
#pragma once

#include "include/tally.h"
#include "plugins/gegl/forms.h"

#include <glib-object.h>

typedef enum {
  TALLY_PROPERTY_OPTION,
  TALLY_PROPERTY_PAIR, /* the X of an option; the next property is its Y */
  TALLY_PROPERTY_MAP,
  TALLY_PROPERTY_MAP_SIZE,
  TALLY_PROPERTY_OTHER, /* holds what it is given, and is read by name or place */
  /* These follow from the others, whatever they are set to. */
  TALLY_PROPERTY_PRESET,
  TALLY_PROPERTY_HAS,
  TALLY_PROPERTY_PROBLEM
} TallyPropertyKind;

typedef struct {
  GParamSpec *spec;
  TallyPropertyKind kind;
  TallyRowKind row;
  const char *option;
  gboolean odd;
} TallyProperty;

/* An array of TallyProperty in the dialog's order. The description must outlive it. */
GArray *tally_properties_of(const TallyForm *form, const TallyValue *filter);
