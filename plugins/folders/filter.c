/* Applies a filter to every picture of a folder, into another folder. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/filters.h"
#include "common/straighten/straighten.h"
#include "plugins/folders/folder.h"
#include "plugins/folders/formats.h"
#include "plugins/folders/new-file.h"
#include "plugins/folders/pages.h"
#include "plugins/folders/services.h"

#include <errno.h>

typedef struct {
  const TallyFilter *filter;
  const char *options, *output;
  gboolean replaces; /* the result takes the picture's place, and is not drawn on it or turned */
} Batch;

typedef struct {
  const Batch *batch;
  const TallyOriginal *original;
  const TallyFileFormat *format;
  const char *draft;
  gboolean changed;
} Task;

static gboolean check_keepable(const Task *task, gboolean in_place, GError **error) {
  g_autofree char *side_file = tally_original_side_file(task->original);
  if (side_file ||
      (task->original->georeferenced && (!in_place || task->original->orientation != 1)))
    return tally_leave_to_driver(error, _("The result would lose its place on the map"));
  return !(task->format->saving & TALLY_SAVED_BILEVEL) || !task->batch->replaces ||
         tally_fail(error, TALLY_ERROR_OUTPUT,
                    _("The result has greys, which its format cannot hold"));
}

static gboolean filter_page(Task *task, TallyImage image, int index, int count, GError **error) {
  const TallyFilter *filter = task->batch->filter;
  const int width = gimp_image_get_width(image), height = gimp_image_get_height(image);
  TallyItem layer = tally_only_layer(image, error), result = TALLY_NONE;
  if (!layer || !tally_run_filter(filter, layer, task->batch->options, &result, error))
    return FALSE;
  if (!result && count == 1)
    return TRUE;
  task->changed |= result != TALLY_NONE;
  TallyImage made = result ? gimp_item_get_image(result) : image;
  /* A filter that only measures may return a chart or a turned picture of the same size. */
  const gboolean in_place =
      !result || ((filter->flags & (TALLY_FILTER_WINDOWED | TALLY_FILTER_PAINTS)) &&
                  gimp_image_get_width(made) == width && gimp_image_get_height(made) == height);
  const gboolean saved =
      check_keepable(task, in_place, error) &&
      tally_save_page(task->format, made, task->draft, task->original, index, count, error);
  if (made != image)
    gimp_image_delete(made);
  return saved;
}

static gboolean filter_pages(Task *task, GError **error) {
  g_autoptr(TallyPages) pages = tally_pages_open(task->original, error);
  gboolean done = pages != NULL;
  for (int i = 0; done && i < (int)pages->layers->len; i++) {
    TallyImage image = tally_pages_take(pages, i);
    done = filter_page(task, image, i, (int)pages->layers->len, error);
    gimp_image_delete(image);
  }
  return done;
}

static gboolean copy_unchanged(const Task *task, const char *path, GError **error) {
  size_t size;
  const char *bytes = g_bytes_get_data(task->original->bytes, &size);
  g_autoptr(TallyNewFile) copy =
      check_keepable(task, TRUE, error) ? tally_new_file(path, error) : NULL;
  return copy && g_file_set_contents(copy->draft, bytes, (gssize)size, error) &&
         tally_new_file_publish(copy, error);
}

static gboolean filter_file(void *context, const char *name, const TallyOriginal *original,
                            GError **error) {
  const Batch *batch = context;
  const TallyFileFormat *format = tally_file_format_of(name);
  g_autofree char *same_name = g_build_filename(batch->output, name, NULL);
  g_autofree char *path =
      g_strconcat(same_name, format->saving & TALLY_SAVED_WITH_SUFFIX ? ".tif" : "", NULL);
  g_autofree char *rival = g_strconcat(original->path, ".tif", NULL);
  if ((format->saving & TALLY_SAVED_WITH_SUFFIX) && g_file_test(rival, G_FILE_TEST_EXISTS))
    return tally_fail(error, TALLY_ERROR_OUTPUT,
                      _("Its result would have the same name as that of “%s”"), rival);
  g_autoptr(TallyNewFile) result = tally_new_file(path, error);
  if (!result)
    return FALSE;
  Task task = {batch, original, format, result->draft, FALSE};
  if (!filter_pages(&task, error))
    return FALSE;
  return task.changed ? tally_new_file_publish(result, error)
                      : copy_unchanged(&task, same_name, error);
}

/* The folder's absolute name, once it exists. */
static char *make_output_folder(const char *path, const TallyFolder *input, GError **error) {
  g_autofree char *real =
      *path && g_mkdir_with_parents(path, 0777) == 0 ? realpath(path, NULL) : NULL;
  if (!*path)
    tally_set_error(error, TALLY_ERROR_OPTION, _("The folder of results needs a name"));
  else if (!real)
    tally_set_error(error, TALLY_ERROR_OUTPUT, _("Cannot make the folder “%s”: %s"), path,
                    g_strerror(errno));
  else if (g_str_equal(real, input->path))
    tally_set_error(error, TALLY_ERROR_OPTION,
                    _("Results keep their names, so they need a folder other than the images'"));
  else
    return g_steal_pointer(&real);
  return NULL;
}

static gboolean run(const char *const *arguments, GError **error) {
  const TallyFilter *filter = tally_filter_find(arguments[0], NULL);
  if (!filter)
    return tally_fail(error, TALLY_ERROR_OPTION, _("Tally has no filter named %s"), arguments[0]);
  const gboolean replaces = (filter->flags & (TALLY_FILTER_PAINTS | TALLY_FILTER_RASTERS)) != 0;
  g_autofree char *string = g_strconcat(replaces ? "output=replace " : "", arguments[3], NULL);
  g_autoptr(TallyOptions) options = tally_checked_options(filter, string, error);
  g_autoptr(TallyFolder) folder = options ? tally_folder_open(arguments[1], error) : NULL;
  g_autofree char *output = folder ? make_output_folder(arguments[2], folder, error) : NULL;
  if (output)
    tally_folder_for_each(folder, filter_file, &(Batch){filter, string, output, replaces});
  return output != NULL;
}

static gboolean straighten(const char *const *arguments, GError **error) {
  g_autofree char *options = g_strconcat("turn=image ", arguments[2], NULL);
  return run((const char *[]){tally_straighten_filter.name, arguments[0], arguments[1], options},
             error);
}

static const TallyArgument argument_filter = {"filter", TALLY_ASK_FILTER, N_("_Filter"),
                                              N_("The filter to apply to every image.")};

static const TallyArgument argument_results = {
    "results", TALLY_ASK_FOLDER, N_("_Results"),
    N_("Another folder, which is made if need be. Results keep their names and replace no file.")};

const TallyService tally_filter_folder = {
    .name = "plug-in-tally-filter-folder",
    .title = N_("Filter a Folder"),
    .menu_label = N_("_Filter a Folder..."),
    .help = N_("Apply one of Tally's filters to every image in a folder, into another folder"),
    .arguments = {&argument_filter, &tally_argument_images, &argument_results,
                  &tally_argument_options},
    .run = run,
};

const TallyService tally_straighten_folder = {
    .name = "plug-in-tally-straighten-folder",
    .title = N_("Straighten a Folder"),
    .menu_label = N_("_Straighten a Folder..."),
    .help = N_("Level every image in a folder, into another folder"),
    .filter = &tally_straighten_filter,
    .arguments = {&tally_argument_images, &argument_results, &tally_argument_options},
    .run = straighten,
};
