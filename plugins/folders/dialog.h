/* Asks for a folder procedure's arguments. */
#pragma once

#include "plugins/folders/services.h"

/* Starts from `texts`, one for each argument, and replaces them. It fails only by Cancel. */
gboolean tally_ask_arguments(const TallyService *service, GStrv texts, GError **error);
