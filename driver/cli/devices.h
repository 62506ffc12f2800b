/* `tally devices`. */
#pragma once

/* `arguments` begins with "devices". Returns the exit status. */
int tally_list_devices(char **arguments);
