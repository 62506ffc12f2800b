/* The man page and shell completion, both made from the flags. */
#pragma once

void tally_print_man_page(void);

/* What may follow the word `previous` in a command for this filter, one to a line; nothing where a
 * file's name is wanted. With a NULL filter, the first words. */
void tally_print_completions(const char *filter, const char *previous);
