/* A widget for each row of a filter's parameter table. */
#pragma once

#include "plugins/dialog/gtk.h"
#include "plugins/gimp/call.h"

typedef struct TallyForm TallyForm;

/* Edits the call's options in place. */
TallyForm *tally_form_new(const TallyCall *call, void (*changed)(void *context), void *context);
/* After its widget has been destroyed. */
void tally_form_free(TallyForm *form);

GtkWidget *tally_form_widget(const TallyForm *form);

/* Why something that was typed cannot be used, or NULL. */
const char *tally_form_problem(const TallyForm *form);

/* Shows options that were changed from outside. */
void tally_form_refresh(TallyForm *form);
void tally_form_reset(TallyForm *form);
