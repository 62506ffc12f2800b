/* Python asks at every call, so the values are made directly, and not through records. */
#include "common/public/outputs.h"

#include "common/engine/outputs.h"
#include "common/report/values.h"

static TallyValue text(const char *name, const char *value) {
  return (TallyValue){TALLY_TEXT, .name = name, .as.text = value};
}

static TallyValue integer(const char *name, int value) {
  return (TallyValue){TALLY_INTEGER, .name = name, .as.integer = value};
}

/* `parts` keeps the items. */
static TallyValue texts(GPtrArray *parts, const char *name, char **values) {
  const guint count = values ? g_strv_length(values) : 0;
  TallyValue *items = g_new(TallyValue, count);
  g_ptr_array_add(parts, items);
  for (guint i = 0; i < count; i++)
    items[i] = text(NULL, values[i]);
  return (TallyValue){TALLY_LIST, count, name, .as.items = items};
}

static TallyValue survey(GPtrArray *parts, const TallyFindings *findings) {
  if (!findings->made)
    return (TallyValue){TALLY_NOTHING, .name = "survey"};
  char *digest = g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)findings->digest);
  g_ptr_array_add(parts, digest);
  return (TallyValue){TALLY_TEXT, .name = "survey", .as.text = digest};
}

static TallyValue describe(GPtrArray *parts, const TallyOutputInfo *output,
                           const TallyFindings *findings) {
  const TallyValue fields[] = {
      text("name", output->name),
      text("kind", tally_output_kind_name(output->kind)),
      integer("type", output->image.type),
      integer("rows", output->image.height),
      integer("columns", output->image.width),
      integer("bands", output->image.bands),
      integer("x", output->origin_x),
      integer("y", output->origin_y),
      integer("step", output->step),
      texts(parts, "band-names", output->band_names),
      texts(parts, "notes", output->notes),
      survey(parts, findings),
      integer("survey-reach", findings->reach),
  };
  TallyValue *kept = g_memdup2(fields, sizeof fields);
  g_ptr_array_add(parts, kept);
  return (TallyValue){TALLY_FIELDS, G_N_ELEMENTS(fields), .as.items = kept};
}

TallyValue *tally_describe_outputs(const TallyJob *planned, TallyRect region, GError **error) {
  const guint count = planned->plan->outputs->len;
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
  g_autofree TallyValue *outputs = g_new(TallyValue, count);
  for (guint i = 0; i < count; i++) {
    const TallyOutputInfo output = tally_job_output(planned, (int)i, region);
    outputs[i] = describe(parts, &output, &planned->findings);
  }
  return tally_values_copy(&(TallyValue){TALLY_LIST, count, .as.items = outputs}, error);
}
