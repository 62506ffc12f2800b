/* Finds Tally's own files, so that a build folder or a copied folder works where it lies. */
#pragma once

/* The file of this name beside the library, or else `otherwise`. */
char *tally_beside_library(const char *name, const char *otherwise);

/* Call it before any text is looked up. Returns the catalogues' folder. */
const char *tally_bind_translations(void);
