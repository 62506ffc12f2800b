/* Goes through a folder's pictures. One that fails is named at the end, and the rest are done. */
#pragma once

#include "common/options/options.h"
#include "plugins/folders/original.h"

typedef struct {
  char *path;       /* absolute, since other plug-ins are told it */
  GPtrArray *names; /* in order */
} TallyFolder;

/* Fails if it has no pictures. */
TallyFolder *tally_folder_open(const char *path, GError **error);
void tally_folder_free(TallyFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyFolder, tally_folder_free)

typedef gboolean (*TallyFileWork)(void *context, const char *name, const TallyOriginal *original,
                                  GError **error);
/* Follows every file, even one that could not be opened. `failure` is NULL if it was done. */
typedef void (*TallyFileEnd)(void *context, const char *name, const GError *failure);
/* `ended` may be NULL. */
void tally_folder_for_each(const TallyFolder *folder, TallyFileWork work, TallyFileEnd ended,
                           void *context);

/* As a new line about a file. */
void tally_append_remark(GString *message, const char *name, const char *remark);

/* Wrong options fail once, and not for every file. */
TallyOptions *tally_checked_options(const TallyFilter *filter, const char *string, GError **error);
