#pragma once

/* Makes every signal that ends the program and can be caught remove the temporary files first. Call
 * it before any thread starts. */
void tally_clean_up_on_signals(void);
