#include "plugins/gimp/output.h"

#include "plugins/gimp/live.h"
#include "plugins/gimp/maps.h"

TallyDestination tally_first_output(const TallyCall *call) {
  if (!gimp_item_is_layer(call->drawable))
    return call->plug_in->filter->flags & TALLY_FILTER_PAINTS ? TALLY_TO_REPLACE : TALLY_TO_LAYER;
  /* Light alone is asked for so that single stars can be erased. */
  if (call->plug_in->adds_light && call->plug_in->adds_light(call->options))
    return TALLY_TO_LAYER;
  /* GIMP 3.0 changes the soft edge of any filter's selection when it reopens the file. */
  if (!gimp_selection_is_empty(gimp_item_get_image(call->drawable)) &&
      !tally_selection_is_subject(call->drawable, call->options))
    return TALLY_TO_LAYER;
  return tally_offers_live_filter(call->plug_in) && tally_live_filter_applies(call, NULL)
             ? TALLY_TO_FILTER
             : TALLY_TO_LAYER;
}

void tally_set_output(TallyOptions *options, TallyDestination output) {
  tally_options_set(options, &tally_param_output, tally_param_output.choices[output].name, NULL);
}
