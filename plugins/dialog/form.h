/* A widget for each row of a filter's parameter table. */
#pragma once

#include "plugins/dialog/gtk.h"
#include "plugins/gimp/call.h"

/* Of the button that resets a plug-in's corrections. */
#define TALLY_AUTOMATIC_LABEL N_("_Back to Automatic")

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

/* Gives the options that have rows their defaults, which the next refresh shows. */
void tally_form_reset(TallyForm *form);

/* The TallyParam of each row, from the top. */
GPtrArray *tally_form_params(const TallyForm *form);

/* Once CUDA has started. */
void tally_form_offer_gpus(TallyForm *form);
