/* The values of one operation's properties. The caller keeps threads apart. */
#pragma once

#include "plugins/gegl/properties.h"

typedef struct {
  const TallyProperty *property;
  GValue value;
  char *map;       /* in place of the value: an interned GRefString, or NULL */
  gboolean untold; /* it is not what a dialog last set or saw */
} TallySetting;

typedef struct {
  const TallyValue *presets;
  int count;
  TallySetting *all;
} TallySettings;

void tally_settings_init(TallySettings *settings, const GArray *properties,
                         const TallyValue *presets);
void tally_settings_clear(TallySettings *settings);

TallySetting *tally_setting_named(const TallySettings *settings, const char *name);
void tally_setting_get(const TallySetting *setting, GValue *value);

/* Also brings the settings that follow from this one up to date. */
void tally_settings_set(TallySettings *settings, int index, const GValue *value);

/* Call this once GIMP has set a filter up. If it is new, has a dialog and still has the defaults,
 * which scripts rely on, it may take a more telling look. Returns whether it has. */
gboolean tally_settings_settle(TallySettings *settings, gboolean in_dialog);

void tally_settings_set_problem(TallySettings *settings, const char *text);
