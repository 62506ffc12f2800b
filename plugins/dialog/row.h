/* The row of widgets for one parameter. */
#pragma once

#include "common/options/options.h"
#include "plugins/dialog/menu.h"

typedef struct TallyRow TallyRow;

/* What the rows of one form share. */
typedef struct {
  TallyOptions *options;
  const TallyCall *call;
  GtkSizeGroup *labels;
  GString *mnemonics; /* the letters in use */
  void (*edit)(void *context, TallyRow *row, const char *text);
  void *context;
} TallyRowOwner;

struct TallyRow {
  const TallyRowOwner *owner;
  const TallyParam *param;
  GtkWidget *box, *label, *control;
  GtkAdjustment *slider;
  TallyMenu *menu;
  GPtrArray *parts; /* a checklist's buttons */
  GError *problem;
};

/* Packs its row into the box. */
TallyRow *tally_row_new(const TallyRowOwner *owner, GtkWidget *box, const TallyParam *param);
void tally_row_free(TallyRow *row);

/* Sets the widgets from the options, which makes them report an edit. */
void tally_row_show_value(const TallyRow *row);
