/* For a thread that is inside a library when the process ends. */
#pragma once

/* Has `exit` call a function before any handler, even one that is added later, and perhaps again
 * among them. Being first needs a call from the main thread, and that this is the one to exit. */
void tally_call_first_at_exit(void (*function)(void));

/* Has `exit` flush files and end the process, without the handlers that it has so far. */
void tally_skip_exit_handlers(void);
