/* The man page and shell completion, both made from the flags. */
#pragma once

void tally_print_man_page(void);

/* What may follow the word `previous` in a command for the filter of this name, one to a line;
 * nothing where a file's name is wanted. With a NULL name, the first words. */
void tally_print_completions(const char *name, const char *previous);
