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

static gboolean applies(const TallyParam *param, const TallyOptions *options) {
  return !param->applies || param->applies(options);
}

void tally_drop_idle_options(TallyOptions *options) {
  if (tally_options_filter(options)->result != TALLY_OUTPUT_TRANSFORM)
    return;
  for (const TallyParam *const *param = tally_options_params(options); *param; param++)
    if (!applies(*param, options))
      tally_options_reset(options, *param);
}

gboolean tally_has_corrections(const TallyPlugIn *plug_in, const TallyOptions *options) {
  for (const TallyParam *const *param = plug_in->corrections; param && *param; param++)
    if (applies(*param, options) && !tally_options_is_default(options, *param))
      return TRUE;
  return FALSE;
}

void tally_forget_corrections(const TallyPlugIn *plug_in, TallyOptions *options) {
  for (const TallyParam *const *param = plug_in->corrections; param && *param; param++)
    tally_options_reset(options, *param);
}

void tally_forget_strokes(const TallyPlugIn *plug_in, TallyOptions *options) {
  if (plug_in->brushed)
    tally_options_reset(options, plug_in->brushed);
}

char *tally_last_values(const TallyCall *call) {
  g_autoptr(TallyOptions) others = tally_options_copy(call->options);
  tally_options_reset(others, &tally_param_output);
  tally_forget_corrections(call->plug_in, others);
  tally_forget_strokes(call->plug_in, others);
  g_autofree char *string = tally_options_to_string(others);
  if (tally_options_int(call->options, &tally_param_output) == (int)tally_first_output(call))
    return g_steal_pointer(&string);
  return g_strchomp(g_strdup_printf("%s=%s %s", tally_param_output.name,
                                    tally_options_text(call->options, &tally_param_output),
                                    string));
}
