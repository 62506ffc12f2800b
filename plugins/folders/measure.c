/* Writes the co-occurrence features of every page in a folder to one table. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/report/report.h"
#include "common/texture/texture.h"
#include "cuda/backend.h"
#include "plugins/folders/folder.h"
#include "plugins/folders/new-file.h"
#include "plugins/folders/page-job.h"
#include "plugins/folders/pages.h"
#include "plugins/folders/services.h"

typedef struct {
  TallyEngine *engine;
  const TallyOptions *options;
  TallyReport *report;
  gboolean has_rows;
} Table;

static gboolean measure_page(Table *table, TallyImage image, const char *name, int page,
                             GError **error) {
  TallyItem layer = tally_only_layer(image, error);
  g_autoptr(GPtrArray) records =
      layer ? tally_page_records(table->engine, table->options, layer, error) : NULL;
  const gboolean added = records && tally_report_add(table->report, name, page, records, error);
  table->has_rows |= added;
  return added;
}

static gboolean measure_file(void *table, const char *name, const TallyOriginal *original,
                             GError **error) {
  g_autoptr(TallyPages) pages = tally_pages_open(original, error);
  gboolean done = pages != NULL;
  for (int i = 0; done && i < (int)pages->layers->len; i++) {
    TallyImage image = tally_pages_take(pages, i);
    done = measure_page(table, image, name, i + 1, error);
    gimp_image_delete(image);
    if (!done && i > 0)
      g_prefix_error(error, _("From page %d: "), i + 1);
  }
  return done;
}

static gboolean run(const char *const *arguments, GError **error) {
  if (!*arguments[1])
    return tally_fail(error, TALLY_ERROR_OPTION, _("The table needs a name"));
  g_autoptr(TallyOptions) options =
      tally_checked_options(&tally_cooccurrence_filter, arguments[2], error);
  g_autoptr(TallyFolder) folder = options ? tally_folder_open(arguments[0], error) : NULL;
  g_autoptr(TallyNewFile) file = folder ? tally_new_file(arguments[1], error) : NULL;
  if (!file)
    return FALSE;
  g_autoptr(TallyReport) report = tally_report_new(TALLY_FORMAT_CSV);
  Table table = {tally_engine_new(tally_cuda_new()), options, report, FALSE};
  tally_folder_for_each(folder, measure_file, NULL, &table);
  tally_engine_free_before_exit(table.engine);
  g_autofree char *text = tally_report_take(report, TRUE);
  return !table.has_rows ||
         (g_file_set_contents(file->draft, text, -1, error) && tally_new_file_publish(file, error));
}

static const TallyArgument argument_table = {
    "table", TALLY_ASK_NEW_FILE, N_("New CSV _file"),
    N_("The table, with a row for each image. The file must not exist yet.")};

const TallyService tally_measure_folder = {
    .name = "plug-in-tally-measure-folder",
    .title = N_("Texture Table of a Folder"),
    .menu_label = N_("_Texture Table of a Folder..."),
    .help = N_("Write the co-occurrence features of every image in a folder to one CSV file"),
    .filter = &tally_cooccurrence_filter,
    .arguments = {&tally_argument_images, &argument_table, &tally_argument_options},
    .run = run,
};
