#include "plugins/folders/services.h"

#include "common/base/i18n.h"

const TallyService *const tally_services[] = {&tally_filter_folder, &tally_straighten_folder,
                                              &tally_measure_folder, NULL};

const TallyService *tally_service_named(const char *name) {
  const TallyService *const *service = tally_services;
  while (*service && !g_str_equal((*service)->name, name))
    service++;
  return *service;
}

const TallyArgument tally_argument_images = {
    "images", TALLY_ASK_FOLDER, N_("_Images"),
    N_("The folder that holds the images. They are left as they are.")};

const TallyArgument tally_argument_options = {
    "options", TALLY_ASK_OPTIONS, N_("O_ptions"),
    N_("Choose a preset, or type NAME=VALUE pairs between spaces. To make a preset of your own, "
       "try the filter on one image and save its options there.")};
