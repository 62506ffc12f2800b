#pragma once

/* Makes every signal that ends the program and can be caught remove the temporary files first. Call
 * it before any thread starts. */
void tally_clean_up_on_signals(void);

/* Has `save` called on another thread before such a signal, unless it is a crash, ends the program.
 * NULL undoes that. */
void tally_on_interruption(void (*save)(void *context), void *context);
