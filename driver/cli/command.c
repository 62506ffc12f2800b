#include "driver/cli/command.h"

void tally_command_clear(TallyCommand *command) {
  tally_options_free(command->options);
  g_clear_pointer(&command->inputs, g_ptr_array_unref);
  g_free(command->output);
  g_free(command->report);
  g_free(command->list);
}
