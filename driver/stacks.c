#include "driver/stacks.h"

#include "common/image/stack.h"
#include "driver/files/open.h"

typedef struct {
  TallyInput *input;
  int pages;
} Pages;

static TallySource *open_page(void *context, int page, GError **error) {
  Pages *own = context;
  own->input->pages = own->pages;
  TallySource *source = tally_input_open(own->input, page, error);
  own->pages = own->input->pages; /* some formats tell only when a page is opened */
  own->input->pages = 1;
  return source;
}

TallySource *tally_input_open_stack(TallyInput *input, GError **error) {
  Pages own = {input, input->pages};
  TallySource *first = open_page(&own, 0, error);
  return first
             ? tally_page_stack_new(first, own.pages, open_page, g_memdup2(&own, sizeof own), NULL)
             : NULL;
}
