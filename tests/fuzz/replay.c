/* Runs a fuzz target on the inputs that once broke it, each as a test. They lie in a folder named
 * like the program. */
#include "tests/fuzz/target.h"

#include <glib.h>

static void replay(const void *path) {
  g_autofree char *bytes = NULL;
  gsize size;
  g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
  LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autofree char *target = g_path_get_basename(argv[0]);
  g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "inputs", target, NULL);
  g_autoptr(GDir) inputs = g_dir_open(folder, 0, NULL);
  g_assert_nonnull(inputs);
  for (const char *name; (name = g_dir_read_name(inputs));) {
    g_autofree char *test = g_strjoin("/", "/fuzz", target, name, NULL);
    g_test_add_data_func_full(test, g_build_filename(folder, name, NULL), replay, g_free);
  }
  return g_test_run();
}
